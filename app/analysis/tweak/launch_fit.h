// How a launch fits its GPU, in theory and in a trace, and the words for it.
#pragma once

#include "analysis/block_index.h"
#include "analysis/occupancy.h"

namespace warpsight {

/// What a trace shows of one launch's use of the SMs.
struct ObservedOccupancy {
    std::uint32_t mostBlocksPerSm = 0; ///< At one time on one SM, during the first two waves.
    double slotShare = 0;              ///< Of all the GPU's warp slots, averaged over the time that its warps span.
};

/// Nothing if no warps were recorded.
std::optional<ObservedOccupancy> observedOccupancy(const Trace& trace, const Launch& launch, const BlockIndex& blocks);

/// The share of warp slots that a full wave fills.
double theoreticalSlotShare(const Device& device, const Occupancy& occupancy, const Shape& shape);

/// "8 blocks fit on an SM, limited by warp slots".
std::string describeLimit(const Occupancy& occupancy);

/// "2 waves of 264; the last has 1 block (0.4%)". Needs a shape that fits.
std::string describeWaves(const Occupancy& occupancy, const Shape& shape);

/// Why the textbook's division gives another figure; nothing if it gives the same.
std::optional<std::string> describeTextbook(const Occupancy& occupancy);

} // namespace warpsight
