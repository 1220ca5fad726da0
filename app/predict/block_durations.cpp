#include "predict/block_durations.h"

#include "analysis/occupancy.h"
#include "trace/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

namespace warpsight {
namespace {

/// Sharing out work does not make a block shorter than one that finds nothing to do.
constexpr Nanos emptyBlockNs = 300;

struct RecordedStay {
    Nanos startNs = std::numeric_limits<Nanos>::max();
    Nanos endNs = std::numeric_limits<Nanos>::min();

    explicit RecordedStay(std::span<const Stamp> warps) {
        for (const Stamp& warp : warps) {
            if (warp.state == Stamp::Missing) continue;
            startNs = std::min(startNs, warp.startNs);
            endNs = std::max(endNs, warp.endNs);
        }
    }
    bool known() const { return startNs <= endNs; }
};

/// From the ends of a launch, and from a few waves on one SM. A gap too long to be an overhead was a wait.
Overheads overheadsOf(const Launch& launch, std::uint64_t wave) {
    constexpr Nanos longestOverheadNs = 5000;
    const auto isOverhead = [](Nanos ns) { return ns >= 0 && ns <= longestOverheadNs; };
    const std::span<const Stamp> warps = launch.warps;
    const std::size_t perBlock = launch.shape.warpsPerBlock();
    const std::size_t sample = std::min<std::size_t>(warps.size(), wave * perBlock);
    const RecordedStay first(warps.first(sample));
    const RecordedStay last(warps.last(sample));
    Overheads overheads;
    if (first.known() && isOverhead(first.startNs - launch.startNs)) overheads.leadNs = first.startNs - launch.startNs;
    if (last.known() && isOverhead(launch.endNs - last.endNs)) overheads.trailNs = launch.endNs - last.endNs;
    if (sample == warps.size()) return overheads;

    std::vector<Nanos> starts;
    std::vector<Nanos> ends;
    for (std::size_t at = 0; at < std::min(warps.size(), 16 * sample); at += perBlock) {
        if (warps[at].state != Stamp::Complete || warps[at].sm != warps[sample].sm) continue;
        const RecordedStay stay(warps.subspan(at, perBlock));
        starts.push_back(stay.startNs);
        ends.push_back(stay.endNs);
    }
    std::ranges::sort(starts);
    std::ranges::sort(ends);
    Nanos totalNs = 0;
    Nanos refills = 0;
    const std::size_t resident = ends.empty() ? 0 : std::ranges::lower_bound(starts, ends[0]) - starts.begin();
    for (std::size_t i = resident; i < starts.size(); ++i) {
        if (!isOverhead(starts[i] - ends[i - resident])) continue;
        totalNs += starts[i] - ends[i - resident];
        ++refills;
    }
    if (refills > 0) overheads.refillNs = totalNs / refills;
    return overheads;
}

Nanos scaledDuration(Nanos ns, double factor) {
    constexpr double longestNs = 1e17; // Far from overflow, and far beyond what a prediction may last.
    const auto scaled = static_cast<Nanos>(std::min(static_cast<double>(ns) * factor, longestNs));
    return std::max(scaled, std::min(ns, emptyBlockNs));
}

} // namespace

BlockDurations::BlockDurations(const Trace& trace, const Launch& recorded, const Shape& shape, bool gridStride)
    : m_recorded(recorded.warps), m_recordedWarpsPerBlock(recorded.shape.warpsPerBlock()),
      m_recordedBlocks(recorded.shape.grid.count()) {
    const Device& device = trace.deviceOf(recorded);
    const std::uint64_t wave =
        std::max<std::uint64_t>(1, occupancyOf(device, trace.kernels[recorded.kernel], recorded.shape).blocksPerWave);
    const auto waves = static_cast<Nanos>(std::max<std::uint64_t>(1, (m_recordedBlocks + wave - 1) / wave));
    m_overheads = overheadsOf(recorded, wave);
    const Nanos barNs = recorded.endNs - recorded.startNs;
    m_overheads.leadNs = std::min(m_overheads.leadNs, barNs / 2);
    m_overheads.trailNs = std::min(m_overheads.trailNs, barNs - m_overheads.leadNs);
    m_overheads.refillNs = std::min(m_overheads.refillNs, barNs / waves);
    const Nanos overheadNs = m_overheads.leadNs + m_overheads.trailNs + (waves - 1) * m_overheads.refillNs;
    m_eachNs = std::max<Nanos>(0, barNs - overheadNs) / waves;

    if (m_recorded.empty()) m_rule = Rule::FromBar;
    if (shape.grid == recorded.shape.grid && shape.block == recorded.shape.block) return;
    if (gridStride) {
        m_rule = Rule::SharedWork;
        m_scale = static_cast<double>(recorded.shape.threadCount()) / static_cast<double>(shape.grid.count()) /
                  static_cast<double>(shape.block.count());
    } else if (!m_recorded.empty()) {
        m_rule = Rule::PerBlock;
    }
}

Nanos BlockDurations::run(std::uint64_t block, Nanos startNs, std::span<Stamp> warps) const {
    std::span<const Stamp> model;
    if (!m_recorded.empty()) {
        if (block >= m_recordedBlocks) block %= m_recordedBlocks;
        model = m_recorded.subspan(block * m_recordedWarpsPerBlock, m_recordedWarpsPerBlock);
    }
    const RecordedStay stay(model);
    const Nanos recordedNs = stay.known() ? stay.endNs - stay.startNs : m_eachNs;
    const Nanos endNs = startNs + (m_scale == 1 ? recordedNs : scaledDuration(recordedNs, m_scale));
    const bool warpByWarp = m_scale == 1 && model.size() == warps.size();
    for (std::size_t warp = 0; warp < warps.size(); ++warp) {
        const bool known = warpByWarp && model[warp].state != Stamp::Missing;
        warps[warp].startNs = known ? startNs + (model[warp].startNs - stay.startNs) : startNs;
        warps[warp].endNs = known ? startNs + (model[warp].endNs - stay.startNs) : endNs;
    }
    return endNs;
}

void BlockDurations::stretch(double factor) {
    m_recorded = {};
    m_eachNs = scaledDuration(scaledDuration(m_eachNs, m_scale) + m_overheads.refillNs, factor) - m_overheads.refillNs;
    m_scale = 1;
}

std::string explain(BlockDurations::Rule rule, const std::string& kernel) {
    using Rule = BlockDurations::Rule;
    switch (rule) {
    case Rule::Given: return "Each block lasts as long as its launch asks.";
    case Rule::Recorded: return "Each block lasts as long as it did in the recording.";
    case Rule::PerBlock:
        return fmt::format("Each block of {}() lasts as long as a recorded one, whatever their size and number.",
                           kernel);
    case Rule::SharedWork:
        return fmt::format("{}() has a grid-stride loop, so its threads share fixed work: twice the threads, "
                           "blocks half as long.",
                           kernel);
    case Rule::FromBar: return "Where no warps were recorded, a block lasts its kernel's time divided by its waves.";
    case Rule::Nominal:
        return fmt::format("{}() never ran in the recording, so its blocks are given a nominal {}.", kernel,
                           formatDuration(nominalBlockNs));
    }
    return {};
}

} // namespace warpsight
