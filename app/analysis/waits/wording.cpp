#include "analysis/waits/wording.h"

#include "analysis/explanation.h"
#include "analysis/labels.h"
#include "analysis/waits/work.h"
#include "trace/text.h"

#include <fmt/core.h>

namespace warpsight {
namespace {

std::string shortageExplanation(const Shortage& shortage, const std::string& cause) {
    const std::string_view resource = limiterInWords(shortage.resource);
    if (shortage.kind == Shortage::Kind::Full)
        return fmt::format("for room: no SM had enough {} free while {} was resident", resource, cause);
    if (shortage.kind == Shortage::Kind::Queue)
        return fmt::format("for room: {} had {} queued ahead of it for {}, and nothing cuts ahead", cause,
                           shortage.blocksAhead ? formatCount(shortage.blocksAhead, "block") : "blocks", resource);
    return fmt::format("for an SM to empty: its blocks need more of the cache set aside as shared memory than those of "
                       "{}, and an SM seems to change that split only when empty",
                       cause);
}

} // namespace

std::string_view toString(WaitReason reason) {
    constexpr std::array<std::string_view, 12> names{"latency", "stream-order", "default-stream", "event",
                                                     "no-room", "priority",     "copy-engine",    "pageable",
                                                     "loading", "slow-call",    "recorder",       "unknown"};
    return names[static_cast<std::size_t>(reason)];
}

std::string streamPhrase(const Trace& trace, Index stream) {
    return trace.streams[stream].kind == Stream::Kind::Default ? "the default stream"
                                                               : fmt::format("stream {}", stream);
}

std::string workPhrase(const Trace& trace, const TrackItem& work) {
    if (work.kind == TrackItem::Kind::Launch) return trace.kernels[trace.launches[work.index].kernel].name;
    constexpr std::array names{"the copy to the GPU",  "the copy to the host",  "the copy within the GPU",
                               "the copy on the host", "the copy between GPUs", "the memset"};
    return names[static_cast<std::size_t>(trace.transfers[work.index].kind)];
}

std::string placedWorkPhrase(const Trace& trace, const TrackItem& work) {
    const SourceLine where = lineOfWork(trace, work);
    const Index stream = streamOfWork(trace, work);
    return fmt::format("{} ({}{})", workPhrase(trace, work),
                       trace.streams[stream].kind == Stream::Kind::Default ? "default stream"
                                                                           : streamPhrase(trace, stream),
                       where.known() ? fmt::format(", line {}", where.line) : "");
}

std::string waitLabel(const Trace& trace, const Wait& wait) {
    const std::string other = wait.cause ? streamPhrase(trace, streamOfWork(trace, *wait.cause)) : "";
    switch (wait.reason) {
    case WaitReason::Latency: return "launch latency";
    case WaitReason::StreamOrder: return "earlier work in its stream";
    case WaitReason::DefaultStream:
        return trace.streams[streamOfWork(trace, wait.work)].kind == Stream::Kind::Default
                   ? "default stream, behind " + other
                   : "behind the default stream";
    case WaitReason::Event: return "an event, after " + other;
    case WaitReason::NoRoom:
        return fmt::format("no room ({}), behind {}", limiterInWords(wait.shortage.resource), other);
    case WaitReason::Priority: return "higher priority in " + other;
    case WaitReason::CopyEngine: return "copy engine busy with " + other;
    case WaitReason::Pageable: return "pageable memory";
    case WaitReason::Loading: return "loading the kernel";
    case WaitReason::SlowCall: return "inside the CUDA call";
    case WaitReason::Collector: return "the recorder's work";
    case WaitReason::Unknown: break;
    }
    return "unknown";
}

std::string waitExplanation(const Trace& trace, const Wait& wait) {
    const std::string cause = wait.cause ? placedWorkPhrase(trace, *wait.cause) : "";
    switch (wait.reason) {
    case WaitReason::Latency: return "on the ordinary trip from its call to the GPU";
    case WaitReason::StreamOrder: return fmt::format("for {}, which came before it in the same stream", cause);
    case WaitReason::DefaultStream:
        return fmt::format("for {}: the default stream and blocking streams take turns", cause);
    case WaitReason::Event: return fmt::format("for an event that was recorded after {}", cause);
    case WaitReason::NoRoom: return shortageExplanation(wait.shortage, cause);
    case WaitReason::Priority: return fmt::format("while {}, which has a higher priority, was served first", cause);
    case WaitReason::CopyEngine: return fmt::format("for the copy engine, which was busy with {}", cause);
    case WaitReason::Pageable: return "while the driver staged pageable memory through a pinned buffer";
    case WaitReason::Loading: return "while CUDA loaded the kernel for its first use";
    case WaitReason::SlowCall:
        return "on the CPU, inside its CUDA call; first calls are slow while CUDA sets itself up";
    case WaitReason::Collector: return "for Warpsight's own work, which a plain run does not do";
    case WaitReason::Unknown: break;
    }
    return "for a reason that the trace does not show";
}

std::string barLabel(const TraceIndex& index, const TrackItem& item, bool hideResult) {
    const Trace& trace = index.trace();
    std::string label = itemLabel(trace, item, hideResult);
    const HostWait* wait = item.kind == TrackItem::Kind::Call ? index.explanation().waits.ofCall(item.index) : nullptr;
    if (!wait) return label;
    if (!blocksHost(trace.calls[item.index])) return "blocked in " + label + " · pageable memory";
    return hideResult ? label : label + " · waiting for " + placedWorkPhrase(trace, wait->cause);
}

std::vector<std::string> waitSentences(const TraceIndex& index, const TrackItem& item, Nanos untilNs) {
    const Trace& trace = index.trace();
    const Waits& waits = index.explanation().waits;
    std::vector<std::string> sentences;
    for (const Wait& wait : waits.of(item.kind, item.index))
        if (wait.span.endNs <= untilNs)
            sentences.push_back(
                fmt::format("Waited {} {}.", formatDuration(wait.span.lengthNs()), waitExplanation(trace, wait)));
    const HostWait* blocked = item.kind == TrackItem::Kind::Call ? waits.ofCall(item.index) : nullptr;
    if (blocked && trace.calls[item.index].endNs <= untilNs)
        sentences.push_back(
            fmt::format("The host was blocked, waiting for {}.", placedWorkPhrase(trace, blocked->cause)));
    return sentences;
}

std::string capitalised(std::string text) {
    if (!text.empty() && text[0] >= 'a' && text[0] <= 'z') text[0] = static_cast<char>(text[0] - 'a' + 'A');
    return text;
}

} // namespace warpsight
