#include "analysis/tweak/launch_fit.h"

#include "trace/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>
#include <utility>

namespace warpsight {
namespace {

/// It looks no further once an SM has reached `limit`.
std::uint32_t mostBlocksOnOneSm(std::span<const Stamp> blocks, std::uint32_t limit) {
    struct Change {
        Nanos timeNs;
        int blocks; ///< Ends sort before starts.
        auto operator<=>(const Change&) const = default;
    };
    std::vector<std::vector<Change>> changesBySm;
    for (const Stamp& block : blocks) {
        if (block.state != Stamp::Complete && block.state != Stamp::Entered) continue;
        if (block.sm >= changesBySm.size()) changesBySm.resize(block.sm + 1);
        std::vector<Change>& changes = changesBySm[block.sm];
        if (changes.empty()) changes.reserve(std::size_t{4} * limit);
        changes.push_back({block.startNs, 1});
        changes.push_back({block.endNs, -1});
    }
    int most = changesBySm.empty() ? 0 : 1; // A block shorter than the timer's step still ran.
    for (std::vector<Change>& changes : changesBySm) {
        if (std::cmp_greater_equal(most, limit)) break;
        std::ranges::sort(changes);
        int resident = 0;
        for (const Change& change : changes) most = std::max(most, resident += change.blocks);
    }
    return most;
}

} // namespace

std::optional<ObservedOccupancy> observedOccupancy(const Trace& trace, const Launch& launch, const BlockIndex& blocks) {
    const SpanTree::Group all = blocks.tree().all();
    if (all.count == 0) return std::nullopt;
    const Device& device = trace.deviceOf(launch);
    const Occupancy fit = occupancyOf(device, trace.kernels[launch.kernel], launch.shape);
    const double slotNs =
        static_cast<double>(device.warpsPerSm * device.smIds.size()) * static_cast<double>(all.hull.lengthNs());
    const std::size_t twoWaves = std::min<std::size_t>(blocks.stamps().size(), 2 * fit.blocksPerWave);
    return ObservedOccupancy{mostBlocksOnOneSm(blocks.stamps().first(twoWaves), fit.blocksPerSm),
                             std::min(1.0, blocks.warpNs() / slotNs)};
}

double theoreticalSlotShare(const Device& device, const Occupancy& occupancy, const Shape& shape) {
    return static_cast<double>(occupancy.blocksPerSm * shape.warpsPerBlock()) / device.warpsPerSm;
}

std::string describeLimit(const Occupancy& occupancy) {
    return fmt::format("{} {} on an SM, limited by {}", formatCount(occupancy.blocksPerSm, "block"),
                       occupancy.blocksPerSm == 1 ? "fits" : "fit", limiterInWords(occupancy.limiter));
}

std::string describeWaves(const Occupancy& occupancy, const Shape& shape) {
    const std::uint64_t wave = occupancy.blocksPerWave;
    const std::uint64_t full = shape.grid.count() / wave;
    const std::uint64_t tail = shape.grid.count() % wave;
    if (tail == 0) return fmt::format("{} of {}", formatCount(full, "full wave"), formatCount(wave, "block"));
    if (full == 0) return fmt::format("Part of one wave: {} of {}", formatCount(tail), formatCount(wave, "block"));
    return fmt::format("{} of {}, and a tail of {}", formatCount(full, "full wave"), formatCount(wave),
                       formatCount(tail, "block"));
}

std::optional<std::string> describeTextbook(const Occupancy& occupancy) {
    if (occupancy.textbookBlocksPerSm == occupancy.blocksPerSm) return std::nullopt;
    constexpr std::array<std::string_view, 4> causes{"a block takes whole warps", "registers are given out in batches",
                                                     "each block's shared memory is rounded up and topped up", ""};
    return fmt::format("The textbook division gives {}, but {}.", occupancy.textbookBlocksPerSm,
                       causes[static_cast<std::size_t>(occupancy.limiter)]);
}

} // namespace warpsight
