#include "analysis/ruler.h"

#include "trace/scanner.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace warpsight {
namespace {

struct TimeUnit {
    const char* name;
    Nanos ns;
};

constexpr std::array<TimeUnit, 4> timeUnits{{{"s", 1'000'000'000}, {"ms", 1'000'000}, {"µs", 1'000}, {"ns", 1}}};

} // namespace

Nanos stepAtLeast(double value) {
    for (Nanos decade = 1;; decade *= 10) {
        for (const Nanos digit : {1, 2, 5}) {
            if (digit * decade >= value || decade > 1e17) return digit * decade;
        }
    }
}

double roundStep(double value) {
    return stepAtLeast(value / 1.5);
}

std::string formatTime(Nanos timeNs, Nanos precisionNs) {
    if (timeNs == 0) return "0";
    const Nanos size = std::max(std::abs(timeNs), precisionNs);
    const TimeUnit unit = *std::ranges::find_if(timeUnits, [&](const TimeUnit& other) { return other.ns <= size; });
    int decimals = 0;
    for (Nanos last = unit.ns; last > std::max<Nanos>(precisionNs, 1); last /= 10) ++decimals;
    return fmt::format("{}{:.{}f} {}", timeNs < 0 ? "−" : "", std::abs(static_cast<double>(timeNs)) / unit.ns, decimals,
                       unit.name);
}

Span pagedTo(Span window, Nanos timeNs) {
    if (window.lengthNs() <= 0 || window.contains(timeNs) || timeNs == window.endNs) return window;
    const Nanos ahead = timeNs - window.startNs;
    return window.shifted((ahead >= 0 ? ahead : ahead - window.lengthNs() + 1) / window.lengthNs() * window.lengthNs());
}

Nanos TypedTime::resolve(Nanos originNs, Span part) const {
    if (from == From::Part) return part.startNs + std::llround(value * part.lengthNs());
    return std::llround(value) + (from == From::Origin ? originNs : 0);
}

TypedTime parseTime(std::string_view text) {
    Scanner scanner(text, "time");
    TypedTime time{scanner.take("+") ? TypedTime::From::Origin : TypedTime::From::Start};
    time.value = scanner.takeReal("the time, as in +380us or 40%,");
    if (scanner.take("%")) {
        time = {TypedTime::From::Part, time.value / 100};
        if (time.value > 1) scanner.fail("a share of the part on show is at most 100%");
    } else if (scanner.take("us") || scanner.take("μs")) {
        time.value *= 1000;
    } else if (const auto unit =
                   std::ranges::find_if(timeUnits, [&](const TimeUnit& other) { return scanner.take(other.name); });
               unit != timeUnits.end()) {
        time.value *= unit->ns;
    }
    if (!scanner.atEnd()) scanner.failExpecting("ns, us, ms, s or %");
    if (!(time.value >= 0 && time.value < 1e18)) scanner.fail("it must lie between 0 and the trace's end");
    return time;
}

} // namespace warpsight
