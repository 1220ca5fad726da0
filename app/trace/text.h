// Numbers and text as people read them, the same in the window, the report and the lessons.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace warpsight {

/// Three or four significant digits: "320 ns", "4.25 µs", "300.1 µs", "5.00 s".
std::string formatDuration(std::int64_t ns);

/// "8,448".
std::string formatCount(std::uint64_t count);

/// "1 block", "8,448 blocks".
std::string formatCount(std::uint64_t count, std::string_view noun);

/// "0%", "under 1%", "38%".
std::string formatShare(double share);

/// "512 B", "48 KiB", "1.5 MiB".
std::string formatBytes(std::uint64_t bytes);

} // namespace warpsight
