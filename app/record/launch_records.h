// The bytes that one launch's twin wrote, as the log holds them.
#pragma once

#include "record/raw_run.h"

#include <memory>
#include <span>

namespace warpsight {

/// As many as are worth a thread's while.
inline constexpr std::size_t recordsPerShare = 8192;

/// How far outside its kernel's bar a record may lie and still be believed.
inline constexpr Nanos slackNs = 50'000;

/// What survives of one launch's records.
struct LaunchRecords {
    Index launch = 0;
    raw::Twin twin = raw::Twin::Warps;
    std::string_view stamps; ///< Whole, or empty.
    std::string_view marks;
    bool hasBarStart = false; ///< Otherwise the launch's start is only its call's, which the records improve on.
};

inline std::size_t countOf(const LaunchRecords& records) {
    return records.stamps.size() /
           (records.twin == raw::Twin::Threads ? sizeof(raw::ThreadRecord) : sizeof(raw::WarpRecord));
}

inline raw::WarpRecord stampAt(const LaunchRecords& records, std::size_t index) {
    return valueAt<raw::WarpRecord>(records.stamps, records.twin == raw::Twin::Threads ? 2 * index : index);
}

inline std::optional<raw::EntryMark> markOf(const LaunchRecords& records, std::uint64_t block) {
    if (records.marks.empty()) return std::nullopt;
    const auto mark = valueAt<raw::EntryMark>(records.marks, block);
    return mark.timeLow || mark.place ? std::optional(mark) : std::nullopt;
}

using ExpandedRecords = std::vector<std::unique_ptr<raw::WarpRecord[]>>;

/// Rewrites the records of Twin::Warps1D launches as those of Twin::Warps, kept in `storage`.
void expandShortRecords(const Trace& trace, std::span<LaunchRecords> launches, ExpandedRecords& storage);

} // namespace warpsight
