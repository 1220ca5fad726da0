#include "predict/predict.h"

#include "analysis/lines/inside.h"
#include "analysis/occupancy.h"
#include "predict/host_replay.h"
#include "predict/kernel_loops.h"
#include "predict/sandbox_program.h"
#include "trace/error.h"
#include "trace/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

namespace warpsight {
namespace {

/// A launch that keeps no warps is simulated in this many waves at the most, each stretched to stand for several.
constexpr std::uint64_t mostWavesWithoutWarps = 3;

/// The program as recorded, without the collector's work and without what only a real run can give.
Trace programOf(const Trace& recording) {
    Trace program{.title = recording.title,
                  .lesson = recording.lesson,
                  .arguments = recording.arguments,
                  .edits = recording.edits,
                  .losses = recording.losses,
                  .devices = recording.devices,
                  .sources = recording.sources,
                  .runs = recording.runs,
                  .kernels = recording.kernels,
                  .streams = recording.streams,
                  .transfers = recording.transfers,
                  .ranges = recording.ranges};
    std::vector<Index> keptAs(recording.calls.size(), none);
    for (Index i = 0; i < recording.calls.size(); ++i) {
        if (recording.calls[i].kind == Call::Kind::Collector) continue;
        keptAs[i] = static_cast<Index>(program.calls.size());
        program.calls.emplace_back(recording.calls[i]).error.clear();
    }
    const auto kept = [&](Index call) { return call == none ? none : keptAs[call]; };
    for (Transfer& transfer : program.transfers) transfer.call = kept(transfer.call);
    program.launches.reserve(recording.launches.size());
    for (const Launch& launch : recording.launches)
        program.launches.push_back({launch.run, launch.kernel, launch.stream, kept(launch.call), launch.where,
                                    launch.site, launch.shape, launch.unedited, launch.status, launch.startNs,
                                    launch.endNs, launch.loadNs});
    return program;
}

void dropEdits(Trace& program) {
    program.edits.clear();
    for (Launch& launch : program.launches) launch.shape = std::exchange(launch.unedited, {}).value_or(launch.shape);
}

void applyEdits(Trace& program, const std::vector<LaunchEdit>& edits) {
    for (const LaunchEdit& edit : edits) {
        std::map<std::pair<Index, Index>, bool> matchedSites;
        for (Launch& launch : program.launches) {
            const auto [site, isNew] = matchedSites.try_emplace({launch.kernel, launch.site});
            if (isNew) site->second = edit.matches(program.kernels[launch.kernel].name, launch.site);
            if (!site->second) continue;
            const Shape typed = launch.unedited.value_or(launch.shape);
            launch.shape = edit.applyTo(launch.shape);
            launch.unedited = launch.shape == typed ? std::nullopt : std::optional(typed);
        }
        if (std::ranges::none_of(matchedSites, [](const auto& site) { return site.second; })) {
            std::string sites;
            for (const auto& site : matchedSites)
                sites += fmt::format("{}{}#{}", sites.empty() ? "" : ", ", program.kernels[site.first.first].name,
                                     site.first.second);
            throw Error(fmt::format("The edit '{}' matches no launch. This trace has {}.", toString(edit),
                                    sites.empty() ? "none" : sites));
        }
        program.edits.push_back(toString(edit));
    }
}

/// Chooses the durations of each launch's blocks from the recording.
class DurationSource {
public:
    explicit DurationSource(const Trace& recording)
        : m_recording(recording), m_ranAs(recording.kernels.size()), m_gridStride(recording.kernels.size()) {
        for (const Launch& launch : recording.launches)
            if (launch.hasTimes() && !m_ranAs[launch.kernel]) m_ranAs[launch.kernel] = &launch;
    }

    BlockDurations durationsOf(Index index, const Shape& shape) {
        const Launch& launch = m_recording.launches[index];
        const Launch* model = launch.hasTimes() ? &launch : m_ranAs[launch.kernel];
        if (!model) return BlockDurations(nominalBlockNs, BlockDurations::Rule::Nominal);
        std::optional<bool>& gridStride = m_gridStride[launch.kernel];
        if (!gridStride && shape != model->shape)
            gridStride = hasGridStrideLoop(m_recording.kernels[launch.kernel].ptx);
        return {m_recording, *model, shape, gridStride.value_or(false)};
    }

private:
    const Trace& m_recording;
    std::vector<const Launch*> m_ranAs; ///< By kernel.
    std::vector<std::optional<bool>> m_gridStride;
};

/// Fills in all but the durations; leaves the grid without a launch if CUDA would refuse it.
Grid gridFor(const Trace& program, Launch& launch, const WorkQueues& queues) {
    const Device& device = program.deviceOf(launch);
    const Footprint footprint(device, program.kernels[launch.kernel], launch.shape);
    if (!queues.schedulerOf(launch.stream).canHoldCluster(footprint, launch.shape.cluster.count())) return {};
    return {.launch = &launch,
            .footprint = footprint,
            .blocks = launch.shape.grid.count(),
            .priority = program.streams[launch.stream].priority};
}

void foldWaves(Grid& grid, const Device& device) {
    const std::uint64_t wave = grid.footprint.blocksPerSm * device.smIds.size();
    const std::uint64_t waves = (grid.blocks + wave - 1) / wave;
    if (waves <= mostWavesWithoutWarps) return;
    grid.blocks -= (waves - mostWavesWithoutWarps) * wave;
    grid.durations.stretch(static_cast<double>(waves) / mostWavesWithoutWarps);
}

/// What the recording showed of the same launch on the same GPU outranks the rules.
bool isRefused(const Trace& program, const Launch& launch, const Trace& recording, const Launch* recorded) {
    const Device& device = program.deviceOf(launch);
    if (recorded && recorded->shape == launch.shape && recording.deviceOf(*recorded).name == device.name) {
        if (recorded->status == Launch::Status::Rejected) return true;
        return whyIllegal(device, {}, launch.shape).has_value();
    }
    return whyIllegal(device, program.kernels[launch.kernel], launch.shape).has_value();
}

/// Blocks that wait for each other last microseconds or for ever, by whether they all fit. Empty unless that changes.
std::string barrierWarning(const Trace& result, const Trace& recording) {
    const auto waveOf = [](const Trace& trace, const Launch& launch) {
        return occupancyOf(trace.deviceOf(launch), trace.kernels[launch.kernel], launch.shape).blocksPerWave;
    };
    std::set<Index> examined;
    for (Index i = 0; i < recording.launches.size(); ++i) {
        const Launch& before = recording.launches[i];
        const Launch& now = result.launches[i];
        if (!before.hasTimes() || !now.hasTimes()) continue;
        const bool fits = now.shape.grid.count() <= waveOf(result, now);
        if (fits == (before.shape.grid.count() <= waveOf(recording, before))) continue;
        const Kernel& kernel = recording.kernels[before.kernel];
        if (!examined.insert(before.kernel).second || !hasGridBarrier(kernel.ptx)) continue;
        return fmt::format("The blocks of {}() wait for each other, which is not modelled. {}", kernel.name,
                           fits ? "These all fit at once, so a GPU would not stall as the recording did."
                                : fmt::format("Only {} of these {} fit at once, so on a GPU they would be stuck.",
                                              formatCount(waveOf(result, now)), formatCount(now.shape.grid.count())));
    }
    return {};
}

void addGeneralAssumptions(Trace& result, const Trace& recording, bool fromRecordedBlocks) {
    const auto add = [&](bool applies, std::string sentence) {
        if (applies) result.assumptions.push_back(std::move(sentence));
    };
    add(result.devices.front().name != recording.devices.front().name && fromRecordedBlocks,
        fmt::format("Durations were recorded on {}; this GPU's own speed is not modelled.",
                    recording.devices.front().name));
    add(!result.transfers.empty(), "Copies last as long as they did in the recording.");
    add(hasSlowedTimes(recording), "The recorded durations were lengthened by line probes.");
    add(std::ranges::any_of(recording.runs,
                            [](const Run& run) {
                                return !run.deviceFault.empty() ||
                                       (run.ending != Run::Ending::Exited && run.ending != Run::Ending::Predicted);
                            }),
        "The recorded run failed or was stopped; here every launch finishes.");
}

} // namespace

Trace predict(const Trace& trace, const PredictRequest& request, const std::stop_token& stop) {
    const bool isGiven = !request.sandboxLaunches.empty();
    const auto given = isGiven ? parseSandboxLaunches(request.sandboxLaunches) : std::vector<SandboxLaunch>{};
    Trace result = isGiven ? sandboxProgram(trace, given) : programOf(trace);
    result.origin = Trace::Origin::Predicted;
    if (request.device) std::ranges::fill(result.devices, *request.device);
    for (Stream& stream : result.streams)
        stream.priority = std::min(0, std::max(stream.priority, result.devices[stream.device].highestPriority));
    if (request.dropRecordedEdits) dropEdits(result);
    applyEdits(result, request.edits);

    WorkQueues queues(result, request.seed, stop);
    DurationSource durations(trace);
    std::vector<Grid> grids(result.launches.size());
    std::set<std::pair<BlockDurations::Rule, Index>> rules;
    std::uint64_t stampsLeft = maxStamps;
    for (Index i = 0; i < grids.size(); ++i) {
        Launch& launch = result.launches[i];
        Grid& grid = grids[i];
        if (!isRefused(result, launch, trace, isGiven ? nullptr : &trace.launches[i]))
            grid = gridFor(result, launch, queues);
        if (!grid.launch) continue;
        grid.durations = isGiven ? BlockDurations(given[i].holdNs) : durations.durationsOf(i, launch.shape);
        rules.emplace(grid.durations.rule(), launch.kernel);
        if (!isGiven && trace.launches[i].hasTimes() && trace.launches[i].warps.empty()) {
            launch.note = "The recording has no warps for this launch.";
        } else if (grid.blocks > stampsLeft / grid.footprint.warps) {
            launch.note = fmt::format("A trace holds at most {}.", formatCount(maxStamps, "warp"));
        } else {
            launch.detail = Detail::Warps;
            launch.warps.resize(launch.shape.warpCount());
            stampsLeft -= launch.warps.size();
        }
        if (launch.warps.empty()) foldWaves(grid, result.deviceOf(launch));
    }
    replayHost(result, grids, queues);

    for (Index i = 0; i < grids.size(); ++i) {
        Launch& launch = result.launches[i];
        launch.status = grids[i].launch ? Launch::Status::Finished : Launch::Status::Rejected;
        if (grids[i].launch) continue;
        launch.startNs = launch.endNs = 0;
        if (launch.call != none) result.calls[launch.call].error = "cudaErrorInvalidValue";
    }
    const bool anyRan = !result.transfers.empty() || std::ranges::any_of(result.launches, &Launch::hasTimes);
    for (Run& run : result.runs)
        run = {.startNs = run.startNs,
               .endNs = run.endNs,
               .ending = Run::Ending::Predicted,
               .leftUnwaited = run.leftUnwaited && anyRan};
    if (std::string warning = isGiven ? "" : barrierWarning(result, trace); !warning.empty())
        result.assumptions.push_back(std::move(warning));
    // The rules for edited launches come first: they matter most.
    for (auto rule = rules.rbegin(); rule != rules.rend(); ++rule)
        if (std::string sentence = explain(rule->first, result.kernels[rule->second].name);
            result.assumptions.empty() || result.assumptions.back() != sentence)
            result.assumptions.push_back(std::move(sentence));
    addGeneralAssumptions(result, trace, !isGiven);
    return result;
}

} // namespace warpsight
