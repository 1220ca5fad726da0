// What happened in a trace that its author should know, in plain sentences. docs/findings.md gives the rules.
#pragma once

#include "analysis/subject.h"
#include "analysis/waits/waits.h"

namespace warpsight {

inline constexpr auto findingIds = std::to_array<std::string_view>(
    {"rejected-launch",   "failed-call",         "device-fault", "timeout",      "host-crash",       "missing-sync",
     "printf-overflow",   "records-dropped",     "partial-warp", "idle-sms",     "tail-wave",        "low-occupancy",
     "wait-stream-order", "wait-default-stream", "wait-event",   "wait-no-room", "wait-copy-engine", "wait-priority",
     "first-launch-load", "pageable-copy",       "divergence",   "barrier-wait", "uncoalesced",      "bank-conflict"});

struct Finding {
    enum class Severity : std::uint8_t {
        Failure, ///< The program did not do what it says.
        Cost,    ///< It took longer than it had to, or the picture is incomplete.
        Note,    ///< CUDA working as designed, in a way that surprises people.
    };
    std::string_view id; ///< One of findingIds.
    Severity severity = Severity::Cost;
    SourceLine where;
    std::string title;   ///< A few words.
    std::string message; ///< Whole sentences, with the numbers of the worst case.
    std::string advice;
    Subject evidence;        ///< What to select,
    Span span;               ///< and the time to show. It is known to have happened once this has ended.
    std::uint64_t count = 0; ///< Of the cases merged into it.
    double costNs = 0;       ///< Their rough total, which orders findings of one severity.

    /// The message, how often it happened, and the advice.
    std::string text() const;
};

/// The most important first. Linear in the trace.
std::vector<Finding> findFindings(const TraceIndex& index, const Waits& waits);

/// A sentence or two on what was looked for, and what this trace cannot show.
std::string whatWasChecked(const Trace& trace);

/// Warps with both their entry and their exit.
std::uint64_t warpsRecorded(const Launch& launch);

} // namespace warpsight
