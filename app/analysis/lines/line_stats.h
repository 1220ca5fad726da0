// What the warps of a launch's chosen blocks did on each source line.
#pragma once

#include "trace/lines.h"

#include <map>

namespace warpsight {

/// How full the warps were in some piece of code.
struct LaneUse {
    std::uint64_t executions = 0;     ///< Times that some lanes of a warp began it, or a branch target within it.
    std::uint64_t activeLanes = 0;    ///< Over all the executions,
    std::uint64_t presentLanes = 0;   ///< of the lanes that those warps have.
    std::uint32_t warps = 0;          ///< That ran it at all,
    std::uint32_t divergentWarps = 0; ///< and at least once without some of their lanes.
    /// For each warp of the first chosen block, the most lanes that ran it together.
    std::vector<std::uint32_t> lanesByWarp;

    double meanLanes() const { return executions == 0 ? 0 : static_cast<double>(activeLanes) / executions; }
    double share() const { return presentLanes == 0 ? 0 : static_cast<double>(activeLanes) / presentLanes; }
};

struct BranchStats {
    std::uint64_t executions = 0;
    std::uint64_t splits = 0; ///< Executions in which the lanes went different ways.
    std::uint32_t splitWarps = 0;
    Index firstSplit = none; ///< Its step.
    /// The first code that ran with only some of the lanes after that split, which may be on the branch's own line.
    SourceLine side;
    LaneUse sideUse;
};

/// The accesses of one kind to one space.
struct AccessStats {
    PathSite::Kind kind = PathSite::Kind::Load;
    PathSite::Space space = PathSite::Space::Global;
    std::uint64_t requests = 0;
    std::uint64_t cost = 0;      ///< Sectors of global memory, or passes through the banks.
    std::uint64_t leastCost = 0; ///< Had the same bytes been laid out best.
    std::uint64_t bytesUsed = 0; ///< Of the sectors.
    std::uint32_t worstWays = 0; ///< Of a bank conflict; 1 for none.
    Index worst = none;          ///< The step of the first request that wasted most.

    /// Sectors that were not needed, or bank conflicts.
    std::uint64_t waste() const { return cost - leastCost; }
    double costPerRequest() const { return static_cast<double>(cost) / requests; }
    double shareOfSectorsUsed() const;
};

struct BarrierStats {
    std::uint64_t rounds = 0;
    std::uint64_t waitCycles = 0; ///< As BarrierRound counts them.
    std::uint64_t workCycles = 0;
    bool unevenWork = false; ///< In the worst round, the last warp had more steps to take than the first.
    // Of the round with the most waiting.
    Index lastArrival = none; ///< The step of the warp that held the others up.
    std::uint32_t waiters = 0;
    std::uint64_t longestWaitCycles = 0;

    double waitShare() const {
        return waitCycles == 0 ? 0 : static_cast<double>(waitCycles) / (waitCycles + workCycles);
    }
};

struct LineStats {
    LaneUse lanes;
    BranchStats branches;
    BarrierStats barriers;
    std::vector<AccessStats> accesses;

    /// Null if the line made none.
    const AccessStats* find(PathSite::Kind kind, PathSite::Space space) const;
};

using LineTable = std::map<SourceLine, LineStats>;

/// The lines that ran; empty for a launch without paths. Linear in its steps. TraceIndex keeps one for each launch.
LineTable lineTableOf(const Launch& launch);

/// The path that holds this step.
Index pathOfStep(const LineDetail& lines, Index step);

} // namespace warpsight
