#include "record/launch_notes.h"

#include "trace/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace warpsight {

std::string noteOn(const raw::LaunchRecord& record, const KernelNotes* kernel) {
    using raw::Skip;
    switch (record.skip) {
    case Skip::NoTwin:
        if (kernel && !kernel->noTwins.empty())
            return fmt::format("No warps: this kernel could not take probes ({}).", kernel->noTwins);
        return "No warps: this kernel was not compiled to PTX here, so it has no probes. Libraries and -dlto do that.";
    case Skip::Budget:
        return fmt::format(
            "No warps: a trace holds {} records, and repeats of a kernel stop in time to leave room for others.",
            formatCount(maxStamps));
    case Skip::NoMemory: return "No warps: the GPU had no memory left for their records.";
    case Skip::WouldNotFit: return "No warps: with probes, this launch would not have fitted on the GPU.";
    case Skip::Illegal: return record.rejected ? "" : "No warps: this launch's shape is beyond what the probes know.";
    case Skip::Refused: return record.rejected ? "" : "No warps: the driver refused this launch with probes.";
    case Skip::ThreadBudget:
        return fmt::format("Warps were recorded, but not threads: a trace holds {} of those.",
                           formatCount(raw::threadStampBudget));
    case Skip::PathBudget: return "No paths: earlier launches took all the room that a trace has for them.";
    case Skip::NoChosenBlock: return "No paths: this launch has none of the chosen blocks.";
    case Skip::No: break;
    }
    if (record.twinBlocksPerSm != record.blocksPerSm)
        return fmt::format("With probes, {} fit on an SM; without them, {}.",
                           formatCount(record.twinBlocksPerSm, "block"), record.blocksPerSm);
    if (record.spillBytes > 0 && record.twin != raw::Twin::Lines)
        return fmt::format("To keep its occupancy, the probed kernel keeps {} more in local memory, which may slow it.",
                           formatBytes(record.spillBytes));
    return {};
}

std::string noteOn(const raw::KernelRecord& record, bool isInstrumented) {
    if (!isInstrumented) return "No warps: Warpsight did not compile this program, so its kernels have no probes.";
    if (record.inGraph) return "No warps: a graph launches its kernels itself, without probes.";
    return "No warps: a library launched this kernel, without probes.";
}

void noteDeviceLaunches(Trace& trace, const Launch& launch) {
    std::string loss =
        fmt::format("{} can launch kernels from the device. Those are not recorded, and its bar does not cover them.",
                    trace.kernels[launch.kernel].name);
    if (std::ranges::count(trace.losses, loss) == 0) trace.losses.push_back(std::move(loss));
}

void addNote(Launch& launch, std::string_view sentence) {
    launch.note.append(launch.note.empty() ? "" : " ").append(sentence);
}

SourceLine chevronLine(const std::vector<std::string_view>& sourceLines, SourceLine line) {
    constexpr std::uint32_t longestStatement = 8;
    for (std::uint32_t at = line.line; at >= 1 && at < line.line + longestStatement && at <= sourceLines.size(); ++at) {
        std::string code(sourceLines[at - 1].substr(0, sourceLines[at - 1].find("//")));
        std::erase(code, ' ');
        if (code.find("<<<") != std::string::npos) return {line.file, at};
        if (code.find(';') != std::string::npos) break;
    }
    return line;
}

} // namespace warpsight
