#include "analysis/labels.h"

#include "analysis/lines/inside.h"
#include "trace/launch_edit.h"
#include "trace/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace warpsight {
namespace {

/// "Host → GPU", "memset" and so on.
std::string directionLabel(Transfer::Kind kind) {
    constexpr std::array names{"Host → GPU", "GPU → host", "GPU → GPU", "Host → host", "GPU → peer", "memset"};
    return names[static_cast<std::size_t>(kind)];
}

} // namespace

std::string indexLabel(std::uint64_t position, Dim3 extent) {
    if (extent.count() == 0 || (extent.y == 1 && extent.z == 1)) return std::to_string(position);
    const Dim3 at = unflatten(position, extent);
    return extent.z == 1 ? fmt::format("({}, {})", at.x, at.y) : fmt::format("({}, {}, {})", at.x, at.y, at.z);
}

std::string smLabel(const TraceIndex& index, Index row) {
    const SmRef sm = index.sms()[row];
    return index.trace().devices.size() > 1 ? fmt::format("GPU {} SM {}", sm.device, sm.id)
                                            : fmt::format("SM {}", sm.id);
}

std::string launchLabel(const Trace& trace, Index launch) {
    return trace.kernels[trace.launches[launch].kernel].name + toString(trace.launches[launch].shape);
}

std::string streamLabel(const Trace& trace, Index stream) {
    const Stream& record = trace.streams[stream];
    const bool isDefault = record.kind == Stream::Kind::Default;
    if (trace.devices.size() > 1)
        return fmt::format("GPU {} {}", record.device, isDefault ? "default" : fmt::format("stream {}", stream));
    return isDefault ? "Default stream" : fmt::format("Stream {}", stream);
}

std::string trackLabel(const Trace& trace, const Track& track) {
    switch (track.kind) {
    case Track::Kind::Thread: return track.id ? fmt::format("CPU thread {}", track.id) : "CPU";
    case Track::Kind::Ranges: return "NVTX";
    case Track::Kind::Stream: return streamLabel(trace, track.id);
    case Track::Kind::Copies: break;
    }
    std::string label = directionLabel(static_cast<Transfer::Kind>(track.id));
    if (const std::size_t at = label.find("GPU"); at != std::string::npos && trace.devices.size() > 1) {
        label.insert(at + 3, fmt::format(" {}", track.device));
    }
    return label;
}

bool blocksHost(const Call& call) {
    using enum Call::Kind;
    return call.kind == DeviceWait || call.kind == StreamWait || call.kind == EventWait || call.kind == Copy;
}

std::string itemLabel(const Trace& trace, const TrackItem& item, bool hideResult) {
    if (item.kind == TrackItem::Kind::Range) return trace.ranges[item.index].name;
    if (item.kind == TrackItem::Kind::Transfer) {
        const Transfer& transfer = trace.transfers[item.index];
        return fmt::format("{} {}{}", formatBytes(transfer.bytes), directionLabel(transfer.kind),
                           transfer.pageable ? ", pageable" : "");
    }
    std::string label;
    const auto add = [&](std::string_view between, const std::string& part) {
        if (!part.empty()) label += std::string(between) + part;
    };
    if (item.kind == TrackItem::Kind::Launch) {
        label = launchLabel(trace, item.index);
        if (!hideResult) add(" · ", launchTrouble(trace, item.index));
        if (trace.launches[item.index].detail == Detail::Lines) add(" · ", "slowed by probes");
        return label;
    }
    const Call& call = trace.calls[item.index];
    label = (call.kind == Call::Kind::Collector ? "Warpsight's collector: "
             : blocksHost(call)                 ? "blocked in "
                                                : "") +
            call.name;
    if (call.repeats > 1) add(" × ", formatCount(call.repeats));
    add(", ", lineLabel(trace, call.where));
    if (!hideResult) add(" → ", call.error);
    return label;
}

std::string shortItemLabel(const Trace& trace, const TrackItem& item) {
    switch (item.kind) {
    case TrackItem::Kind::Range: return trace.ranges[item.index].name;
    case TrackItem::Kind::Launch: return trace.kernels[trace.launches[item.index].kernel].name;
    case TrackItem::Kind::Transfer: {
        constexpr std::array names{"copy in", "copy out", "copy", "copy", "copy", "memset"};
        return names[static_cast<std::size_t>(trace.transfers[item.index].kind)];
    }
    case TrackItem::Kind::Call: break;
    }
    const Call& call = trace.calls[item.index];
    return call.kind == Call::Kind::Collector ? "collector" : call.kind == Call::Kind::Launch ? "launch" : call.name;
}

std::string lineLabel(const Trace& trace, SourceLine line) {
    if (!line.known()) return {};
    return line.file ? fmt::format("{}:{}", trace.sources[line.file].name, line.line)
                     : fmt::format("line {}", line.line);
}

std::string launchTrouble(const Trace& trace, Index launch) {
    const Launch& record = trace.launches[launch];
    const auto with = [](const char* what, const std::string& error) {
        return error.empty() ? what : what + (": " + error);
    };
    switch (record.status) {
    case Launch::Status::Finished: break;
    case Launch::Status::Rejected: return with("rejected", record.call == none ? "" : trace.calls[record.call].error);
    case Launch::Status::Faulted: return with("faulted", trace.runs[record.run].deviceFault);
    case Launch::Status::Unfinished: return "still running when stopped";
    case Launch::Status::NotStarted: return "never seen to start";
    }
    return {};
}

std::string endingLabel(const Run& run) {
    switch (run.ending) {
    case Run::Ending::Exited: return fmt::format("exited with code {}", run.code);
    case Run::Ending::Crashed: return fmt::format("crashed with signal {}", run.code);
    case Run::Ending::TimedOut: return "timed out";
    case Run::Ending::Stopped: return "was stopped";
    case Run::Ending::Predicted: break;
    }
    return "was not run";
}

std::array<std::uint64_t, 3> globalIndex(const Shape& shape, Index block, Index thread) {
    const Dim3 b = unflatten(block, shape.grid);
    const Dim3 t = unflatten(thread, shape.block);
    return {std::uint64_t{b.x} * shape.block.x + t.x, std::uint64_t{b.y} * shape.block.y + t.y,
            std::uint64_t{b.z} * shape.block.z + t.z};
}

std::vector<std::string> indexSums(const Shape& shape, Index block, Index thread) {
    const Dim3 b = unflatten(block, shape.grid);
    const Dim3 t = unflatten(thread, shape.block);
    const std::array sums = globalIndex(shape, block, thread);
    const std::array axes{&Dim3::x, &Dim3::y, &Dim3::z};
    std::vector<std::string> lines;
    for (std::size_t i = 0; i < axes.size(); ++i) {
        if (i > 0 && shape.grid.*axes[i] == 1 && shape.block.*axes[i] == 1) continue;
        lines.push_back(
            fmt::format("{} = {} × {} + {} = {}", "xyz"[i], b.*axes[i], shape.block.*axes[i], t.*axes[i], sums[i]));
    }
    return lines;
}

std::vector<std::string> caveatsOf(const Trace& trace) {
    std::vector<std::string> caveats = trace.losses;
    caveats.insert(caveats.end(), trace.assumptions.begin(), trace.assumptions.end());
    if (hasSlowedTimes(trace)) {
        caveats.emplace_back(
            "Kernels recorded line by line are slowed by the probes: do not compare their times with ordinary runs.");
    }
    const std::uint32_t stepNs = std::ranges::max(trace.devices, {}, &Device::timerStepNs).timerStepNs;
    if (stepNs > 100 && trace.origin == Trace::Origin::Measured) {
        caveats.push_back(
            fmt::format("This GPU's timer steps by {}: starts closer than that are ties.", formatDuration(stepNs)));
    }
    return caveats;
}

} // namespace warpsight
