// Waits in words, the same on the timeline, in findings and in exports.
#pragma once

#include "analysis/waits/waits.h"

namespace warpsight {

/// For JSON: "latency", "stream-order", "no-room" and so on.
std::string_view toString(WaitReason reason);

/// "the default stream" or "stream 2".
std::string streamPhrase(const Trace& trace, Index stream);

/// A kernel's name, or "the copy to the GPU".
std::string workPhrase(const Trace& trace, const TrackItem& work);

/// With its place: "hold (stream 2, line 7)".
std::string placedWorkPhrase(const Trace& trace, const TrackItem& work);

/// A few words for a bar: "no room: warp slots, behind stream 1".
std::string waitLabel(const Trace& trace, const Wait& wait);

/// What follows "waited 5 µs": "for hold (stream 2, line 7), which came before it in its stream".
std::string waitExplanation(const Trace& trace, const Wait& wait);

/// itemLabel(), and for a call that blocked, on what: "blocked in cudaDeviceSynchronize, line 8, on hold (stream 2,
/// line 7)".
std::string barLabel(const TraceIndex& index, const TrackItem& item, bool hideResult = false);

/// A sentence for each of the waits of a launch or a copy that has ended by this time, or for a call that blocked.
std::vector<std::string> waitSentences(const TraceIndex& index, const TrackItem& item, Nanos untilNs);

std::string capitalised(std::string text);

} // namespace warpsight
