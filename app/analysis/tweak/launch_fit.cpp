#include "analysis/tweak/launch_fit.h"

#include "trace/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <map>
#include <span>
#include <utility>

namespace warpsight {
namespace {

/// Among the first `blocks`. It looks no further once an SM has reached `limit`.
std::uint32_t mostBlocksOnOneSm(const Launch& launch, std::uint64_t blocks, std::uint32_t limit) {
    struct Change {
        Nanos timeNs;
        int blocks; ///< Ends sort before starts.
        auto operator<=>(const Change&) const = default;
    };
    std::vector<std::vector<Change>> changesBySm;
    const std::uint64_t perBlock = launch.shape.warpsPerBlock();
    for (std::uint64_t block = 0; block < blocks; ++block) {
        std::optional<Stamp> stay;
        for (const Stamp& warp : std::span(launch.warps).subspan(block * perBlock, perBlock)) {
            if (warp.state != Stamp::Complete && warp.state != Stamp::Entered) continue;
            if (!stay) stay = warp;
            stay->startNs = std::min(stay->startNs, warp.startNs);
            stay->endNs = std::max(stay->endNs, warp.endNs);
        }
        if (!stay) continue;
        if (stay->sm >= changesBySm.size()) changesBySm.resize(stay->sm + 1);
        std::vector<Change>& changes = changesBySm[stay->sm];
        changes.insert(changes.end(), {{stay->startNs, 1}, {stay->endNs, -1}});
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

std::optional<ObservedOccupancy> observedOccupancy(const Trace& trace, const Launch& launch) {
    constexpr std::size_t mostSamples = 10'000;
    // An odd step meets every warp number of the usual block sizes.
    const std::size_t step = (launch.warps.size() / mostSamples) | 1;
    double residentNs = 0;
    Nanos firstNs = std::numeric_limits<Nanos>::max();
    Nanos lastNs = std::numeric_limits<Nanos>::min();
    for (std::size_t i = 0; i < launch.warps.size(); i += step) {
        const Stamp& warp = launch.warps[i];
        if (warp.state == Stamp::Missing) continue;
        residentNs += static_cast<double>(warp.endNs - warp.startNs) * static_cast<double>(step);
        firstNs = std::min(firstNs, warp.startNs);
        lastNs = std::max(lastNs, warp.endNs);
    }
    if (firstNs > lastNs) return std::nullopt;
    const Device& device = trace.deviceOf(launch);
    const std::uint32_t perSm = occupancyOf(device, trace.kernels[launch.kernel], launch.shape).blocksPerSm;
    const double slotNs = static_cast<double>(device.warpsPerSm * device.smIds.size()) *
                          static_cast<double>(std::max<Nanos>(1, lastNs - firstNs));
    return ObservedOccupancy{
        mostBlocksOnOneSm(launch, std::min(launch.shape.grid.count(), 2 * device.smIds.size() * perSm), perSm),
        std::min(1.0, residentNs / slotNs)};
}

double theoreticalSlotShare(const Device& device, const Occupancy& occupancy, const Shape& shape) {
    return static_cast<double>(occupancy.blocksPerSm * shape.warpsPerBlock()) / device.warpsPerSm;
}

std::string_view limiterInWords(Limiter limiter) {
    constexpr std::array<std::string_view, 4> words{"warp slots", "registers", "shared memory", "block slots"};
    return words[static_cast<std::size_t>(limiter)];
}

std::string describeLimit(const Occupancy& occupancy) {
    return fmt::format("{} {} on an SM, limited by {}", formatCount(occupancy.blocksPerSm, "block"),
                       occupancy.blocksPerSm == 1 ? "fits" : "fit", limiterInWords(occupancy.limiter));
}

std::string describeWaves(const Device& device, const Occupancy& occupancy, const Shape& shape) {
    const std::uint64_t wave = occupancy.blocksPerSm * device.smIds.size();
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
