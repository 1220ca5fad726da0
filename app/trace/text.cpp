#include "trace/text.h"

#include <fmt/core.h>

#include <cmath>

namespace warpsight {

std::string formatDuration(std::int64_t ns) {
    if (ns > -1000 && ns < 1000) return fmt::format("{} ns", ns);
    double value = static_cast<double>(ns) / 1000;
    const char* unit = "µs";
    for (const char* larger : {"ms", "s"}) {
        if (std::abs(value) < 999.95) break;
        value /= 1000;
        unit = larger;
    }
    return fmt::format("{:.{}f} {}", value, std::abs(value) < 9.995 ? 2 : 1, unit);
}

std::string formatCount(std::uint64_t count) {
    return count < 1000 ? std::to_string(count) : fmt::format("{},{:03}", formatCount(count / 1000), count % 1000);
}

std::string formatCount(std::uint64_t count, std::string_view noun) {
    return fmt::format("{} {}{}", formatCount(count), noun, count == 1 ? "" : "s");
}

std::string formatShare(double share) {
    return share > 0 && share < 0.01 ? "under 1%" : fmt::format("{:.0f}%", 100 * share);
}

std::string formatBytes(std::uint64_t bytes) {
    auto value = static_cast<double>(bytes);
    const char* unit = "B";
    for (const char* larger : {"KiB", "MiB", "GiB"}) {
        if (value < 1024) break;
        value /= 1024;
        unit = larger;
    }
    return fmt::format("{:.{}f} {}", value, value == std::floor(value) ? 0 : 1, unit);
}

} // namespace warpsight
