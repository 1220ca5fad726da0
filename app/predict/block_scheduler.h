// One GPU's block scheduler, as an H100's was seen to behave. docs/prediction.md states the rules.
#pragma once

#include "predict/block_durations.h"
#include "predict/multiprocessor.h"

#include <limits>
#include <map>
#include <queue>
#include <random>
#include <stop_token>

namespace warpsight {

inline constexpr Nanos never = std::numeric_limits<Nanos>::max();

/// A launch as the scheduler sees it.
struct Grid {
    Launch* launch = nullptr; ///< Receives the times, and the stamps if its `warps` has room for them.
    Footprint footprint;
    BlockDurations durations{0};
    std::uint64_t blocks = 0; ///< Fewer than the launch's, if a few long waves stand in for many.
    int priority = 0;

    Index operation = none;
    std::uint64_t placed = 0;
    std::uint64_t left = 0;
};

class BlockScheduler {
public:
    BlockScheduler(const Device& device, std::uint64_t seed);

    /// Whether a cluster of this many blocks fits in the largest GPC.
    bool canHoldCluster(const Footprint& block, std::uint64_t blocks) const;

    /// Queues a grid that waits for nothing but room. It must stay where it is until it has ended.
    void submit(Grid& grid, Nanos nowNs);

    /// When something happens next; `never` if idle.
    Nanos nextNs() const;

    /// Runs up to `limitNs`, or to the end of a grid, which it returns. Throws Error if `stop` is requested.
    Grid* advance(Nanos limitNs, const std::stop_token& stop);

private:
    struct Resident {
        Grid* grid = nullptr;
        Lease lease;
        Index sm = 0;
    };
    struct Exit {
        Nanos timeNs = 0;
        Index resident = 0;
        bool operator>(const Exit& other) const { return timeNs > other.timeNs; }
    };

    std::uint64_t clusterBlocksPerSm(std::uint64_t clusterBlocks) const;
    void turnToNextGrid(Nanos nowNs);
    void noteRoom(Index sm);
    void dispatchRound(Nanos nowNs);
    void dispatchClusters(Nanos nowNs);
    void place(Index sm, Nanos nowNs);
    Grid* retire(Index resident, Nanos nowNs);

    /// An SM as the scheduler sees it.
    struct Seat {
        Multiprocessor sm;
        Index preference = 0; ///< Breaks ties for room; lower wins.
        Index numbering = 0;  ///< The order of one round's blocks.
        Nanos lagNs = 0;      ///< How late its exits are seen.
        Nanos startingUntilNs = 0;
        Nanos retiringUntilNs = 0;
        std::uint32_t room = 0; ///< For the current grid.
    };

    const Device& m_device;
    std::vector<Seat> m_seats; ///< By position in Device::smIds.
    std::vector<std::vector<Index>> m_gpcs;
    std::vector<Index> m_withRoom; ///< For the current grid.
    std::vector<Index> m_round;    ///< Those of them that get a block next.

    std::multimap<int, Grid*> m_waiting; ///< By priority, then arrival. Only the first may place blocks.
    Grid* m_current = nullptr;           ///< The first, once the scheduler has turned to it.
    Nanos m_dispatchNs = never;
    double m_busyUntilNs = 0;

    std::vector<Resident> m_residents;
    std::vector<Index> m_vacant;
    std::priority_queue<Exit, std::vector<Exit>, std::greater<>> m_exits;
    std::minstd_rand m_random;
};

} // namespace warpsight
