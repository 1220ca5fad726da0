#include "predict/block_scheduler.h"

#include "trace/error.h"

#include <algorithm>
#include <bit>

namespace warpsight {
namespace {

// Fitted to an H100, and used for every GPU. They decide which SMs get the last blocks of a grid, and so which SMs are
// left empty for a grid that needs another carveout.
constexpr double perBlockNs = 0.25; ///< The scheduler hands out one block at a time.
constexpr Nanos perWarpNs = 4;      ///< An SM starts one warp at a time, and retires one at a time.
constexpr Nanos turnNs = 300;       ///< From one grid's last block to the next grid's first.
// How late an exit is seen. A GPC's pairs of SMs come in chains of three, and three of the eight GPCs lie further off.
constexpr Index pairsInChain = 3;
constexpr Nanos perPairNs = 48;
constexpr Nanos farGpcNs = 48;
constexpr Nanos spreadNs = 32; ///< Chance adds up to this for each GPC, and again for each block.
constexpr Nanos meanLagNs = perPairNs + farGpcNs * 3 / 8 + spreadNs;

constexpr Nanos longestPredictionNs = 1'000'000'000'000'000;

/// The block that is placed `n`th: the blocks of a cluster follow one another.
std::uint64_t blockInClusterOrder(std::uint64_t n, const Shape& shape) {
    const Dim3 size = shape.cluster;
    if (size.y == 1 && size.z == 1) return n;
    const Dim3 cluster =
        unflatten(n / size.count(), {shape.grid.x / size.x, shape.grid.y / size.y, shape.grid.z / size.z});
    const Dim3 within = unflatten(n % size.count(), size);
    return flatten({cluster.x * size.x + within.x, cluster.y * size.y + within.y, cluster.z * size.z + within.z},
                   shape.grid);
}

} // namespace

BlockScheduler::BlockScheduler(const Device& device, std::uint64_t seed)
    : m_device(device), m_seats(device.smIds.size(), {Multiprocessor(device)}),
      m_random(std::mt19937_64(seed)() >> 33) {
    for (const std::vector<SmId>& ids :
         device.gpcs.empty() ? std::vector<std::vector<SmId>>{device.smIds} : device.gpcs) {
        std::vector<Index>& gpc = m_gpcs.emplace_back();
        for (const SmId id : ids) gpc.push_back(std::ranges::lower_bound(device.smIds, id) - device.smIds.begin());
    }
    // Pairs of SMs outside the GPCs come first. The numbering then starts at any GPC.
    const auto whole =
        std::stable_partition(m_gpcs.begin(), m_gpcs.end(), [](const auto& gpc) { return gpc.size() <= 2; });
    if (whole != m_gpcs.end()) std::rotate(whole, whole + m_random() % (m_gpcs.end() - whole), m_gpcs.end());
    const std::ptrdiff_t pairs = whole - m_gpcs.begin();
    const auto sms = static_cast<Index>(m_seats.size());
    Index numbered = 0;
    for (const std::vector<Index>& gpc : m_gpcs) {
        const bool isFar = (&gpc - m_gpcs.data() - pairs) * 8 >= (std::ssize(m_gpcs) - pairs) * 5;
        const Nanos lagNs = (isFar ? farGpcNs : 0) + static_cast<Nanos>(m_random() % spreadNs);
        for (Index place = 0; place < gpc.size(); ++place) {
            const Index sm = gpc[place];
            m_seats[sm].numbering = numbered++;
            m_seats[sm].preference = sm + sms * (gpc.size() <= 2 ? 0 : 1 + device.smIds[sm] % 2);
            m_seats[sm].lagNs = lagNs + perPairNs * (place / 2 % pairsInChain);
        }
    }
}

/// A cluster takes one SM for each block, where a GPC has that many.
std::uint64_t BlockScheduler::clusterBlocksPerSm(std::uint64_t clusterBlocks) const {
    const std::uint64_t largest = std::ranges::max_element(m_gpcs, {}, &std::vector<Index>::size)->size();
    return (clusterBlocks + largest - 1) / largest;
}

bool BlockScheduler::canHoldCluster(const Footprint& block, std::uint64_t blocks) const {
    return clusterBlocksPerSm(blocks) <= block.blocksPerSm;
}

void BlockScheduler::submit(Grid& grid, Nanos nowNs) {
    grid.launch->startNs = grid.launch->endNs = nowNs;
    const auto entry = m_waiting.emplace(grid.priority, &grid);
    if (entry == m_waiting.begin()) turnToNextGrid(nowNs + grid.durations.overheads().leadNs);
}

void BlockScheduler::turnToNextGrid(Nanos nowNs) {
    m_current = nullptr;
    m_dispatchNs = m_waiting.empty() ? never : nowNs;
}

Nanos BlockScheduler::nextNs() const {
    return m_exits.empty() ? m_dispatchNs : std::min(m_dispatchNs, m_exits.top().timeNs);
}

Grid* BlockScheduler::advance(Nanos limitNs, const std::stop_token& stop) {
    for (Nanos nowNs = nextNs(); nowNs <= limitNs && nowNs != never; nowNs = nextNs()) {
        if (stop.stop_requested()) throw Error("The prediction was stopped.");
        if (nowNs > longestPredictionNs) throw Error("These launches would run for more than eleven days.");
        if (nowNs == m_dispatchNs) {
            dispatchRound(nowNs);
            continue;
        }
        const Index resident = m_exits.top().resident;
        m_exits.pop();
        Nanos& retiringUntilNs = m_seats[m_residents[resident].sm].retiringUntilNs;
        if (nowNs < retiringUntilNs) {
            m_exits.push({retiringUntilNs, resident});
            continue;
        }
        retiringUntilNs = nowNs + perWarpNs * m_residents[resident].grid->footprint.warps;
        if (Grid* ended = retire(resident, nowNs)) return ended;
    }
    return nullptr;
}

Grid* BlockScheduler::retire(Index resident, Nanos nowNs) {
    const auto [grid, lease, sm] = m_residents[resident];
    m_seats[sm].sm.release(grid->footprint, lease);
    m_vacant.push_back(resident);
    if (m_current) noteRoom(sm);
    if (m_current && m_seats[sm].room > 0 && m_dispatchNs == never)
        m_dispatchNs = std::max(nowNs, static_cast<Nanos>(m_busyUntilNs));
    return ++grid->left == grid->blocks ? grid : nullptr;
}

void BlockScheduler::noteRoom(Index sm) {
    Seat& seat = m_seats[sm];
    const bool listed = seat.room > 0;
    seat.room = seat.sm.room(m_current->footprint);
    if (!listed && seat.room > 0) m_withRoom.push_back(sm);
}

/// Each SM with the most room gets one block.
void BlockScheduler::dispatchRound(Nanos nowNs) {
    m_dispatchNs = never;
    if (!m_current) {
        m_current = m_waiting.begin()->second;
        m_withRoom.clear();
        for (Index sm = 0; sm < m_seats.size(); ++sm) {
            m_seats[sm].room = 0;
            noteRoom(sm);
        }
    }
    if (m_current->launch->shape.cluster.count() > 1) return dispatchClusters(nowNs);
    std::uint32_t most = 0;
    for (const Index sm : m_withRoom) {
        if (m_seats[sm].room > most) m_round.clear();
        most = std::max(most, m_seats[sm].room);
        if (m_seats[sm].room == most) m_round.push_back(sm);
    }
    if (most == 0) return;
    if (const std::uint64_t wanted = m_current->blocks - m_current->placed; wanted < m_round.size()) {
        std::ranges::sort(m_round, {}, [&](Index sm) { return m_seats[sm].preference; });
        m_round.resize(wanted);
    }
    if (m_round.size() > 1) std::ranges::sort(m_round, {}, [&](Index sm) { return m_seats[sm].numbering; });
    for (const Index sm : m_round) place(sm, nowNs);
    if (most == 1) m_withRoom.clear();
    if (m_current && !m_withRoom.empty()) m_dispatchNs = static_cast<Nanos>(m_busyUntilNs);
}

/// A cluster's blocks start together, in the GPC with the most room for each of its SMs.
void BlockScheduler::dispatchClusters(Nanos nowNs) {
    const std::uint64_t size = m_current->launch->shape.cluster.count();
    const std::uint64_t perSm = clusterBlocksPerSm(size);
    const auto roomPerSm = [&](const std::vector<Index>& gpc) {
        std::uint64_t usable = 0;
        double room = 0;
        for (const Index sm : gpc) {
            usable += std::min<std::uint64_t>(m_seats[sm].room, perSm);
            room += m_seats[sm].room;
        }
        return usable < size ? 0 : room / static_cast<double>(gpc.size());
    };
    m_withRoom.clear();
    while (m_current) {
        const std::vector<Index>& gpc = *std::ranges::max_element(m_gpcs, {}, roomPerSm);
        if (roomPerSm(gpc) == 0) return;
        m_round = gpc;
        std::ranges::stable_sort(m_round, std::greater(), [&](Index sm) { return m_seats[sm].room; });
        for (std::uint64_t left = size, turn = 0; left > 0; ++turn) {
            const Index sm = m_round[turn % m_round.size()];
            if (m_seats[sm].room == 0) continue;
            place(sm, nowNs);
            --left;
        }
    }
}

void BlockScheduler::place(Index sm, Nanos nowNs) {
    Grid& grid = *m_current;
    Launch& launch = *grid.launch;
    Seat& seat = m_seats[sm];
    const Overheads& overheads = grid.durations.overheads();
    if (m_vacant.empty()) {
        m_vacant.push_back(static_cast<Index>(m_residents.size()));
        m_residents.emplace_back();
    }
    const Index resident = m_vacant.back();
    m_vacant.pop_back();
    const Lease lease = seat.sm.admit(grid.footprint);
    m_residents[resident] = {&grid, lease, sm};
    --seat.room;

    m_busyUntilNs = std::max(m_busyUntilNs + perBlockNs, static_cast<double>(nowNs));
    const Nanos startNs = std::max(static_cast<Nanos>(m_busyUntilNs), seat.startingUntilNs);
    seat.startingUntilNs = startNs + perWarpNs * grid.footprint.warps;

    const std::uint64_t index = blockInClusterOrder(grid.placed, launch.shape);
    std::span<Stamp> warps = launch.warps;
    if (!warps.empty()) warps = warps.subspan(index * grid.footprint.warps, grid.footprint.warps);
    const Nanos endNs = grid.durations.run(index, startNs, warps);
    const double cyclesPerNs = m_device.clockKhz * 1e-6;
    std::uint64_t slots = lease.slots;
    for (Stamp& warp : warps) {
        const auto cycles = static_cast<Nanos>(static_cast<double>(warp.endNs - warp.startNs) * cyclesPerNs);
        warp = {warp.startNs,
                warp.endNs,
                static_cast<std::uint64_t>(cycles),
                m_device.smIds[sm],
                static_cast<std::uint64_t>(std::countr_zero(slots)),
                Stamp::Complete};
        slots &= slots - 1;
    }
    if (grid.placed == 0) launch.startNs = std::max(launch.startNs, startNs - overheads.leadNs);
    launch.endNs = std::max(launch.endNs, endNs + overheads.trailNs);

    const Nanos lagNs = seat.lagNs + static_cast<Nanos>(m_random() % spreadNs);
    m_exits.push({endNs + std::max<Nanos>(1, overheads.refillNs - meanLagNs) + lagNs, resident});

    if (++grid.placed < grid.blocks) return;
    m_waiting.erase(m_waiting.begin());
    turnToNextGrid(static_cast<Nanos>(m_busyUntilNs) + turnNs);
}

} // namespace warpsight
