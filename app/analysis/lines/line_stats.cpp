#include "analysis/lines/line_stats.h"

#include "analysis/lines/access.h"
#include "analysis/lines/barriers.h"

#include <algorithm>
#include <utility>

namespace warpsight {
namespace {

using SiteKind = PathSite::Kind;

/// Counts each warp once, given that paths come in order.
class LaneCounter {
public:
    void add(const Shape& shape, Index path, LaneMask lanes) {
        const std::uint32_t present = shape.lanesIn(path % shape.warpsPerBlock());
        ++m_use.executions;
        m_use.activeLanes += laneCount(lanes);
        m_use.presentLanes += present;
        if (std::exchange(m_lastPath, path) != path) ++m_use.warps;
        if (laneCount(lanes) < present && std::exchange(m_lastDivergent, path) != path) ++m_use.divergentWarps;
        m_use.lanesByWarp.resize(shape.warpsPerBlock());
        if (path < m_use.lanesByWarp.size())
            m_use.lanesByWarp[path] = std::max(m_use.lanesByWarp[path], laneCount(lanes));
    }
    const LaneUse& use() const { return m_use; }

private:
    LaneUse m_use;
    Index m_lastPath = none;
    Index m_lastDivergent = none;
};

struct LineTally {
    LineStats stats;
    LaneCounter lanes;
    Index lastSplitPath = none;
    std::uint64_t worstRoundCycles = 0;
    std::vector<std::uint32_t> worstWaste; ///< One for each of `stats.accesses`.
};

class LineTallies {
public:
    explicit LineTallies(const Launch& launch)
        : m_shape(launch.shape), m_lines(*launch.lines), m_siteLanes(m_lines.sites.size()) {
        for (const PathSite& site : m_lines.sites)
            m_ofSite.push_back(site.where.known() && site.kind != SiteKind::Exit ? &m_tallies[site.where] : nullptr);
        for (Index path = 0; path < m_lines.paths.size(); ++path) {
            for (Index i = 0; i < m_lines.paths[path].stepCount; ++i) addStep(path, m_lines.paths[path].firstStep + i);
            if (m_lines.paths[path].warp == 0)
                for (const BarrierRound& round : barrierRounds(m_lines, path, m_shape.warpsPerBlock())) addRound(round);
        }
    }

    LineTable table() && {
        LineTable table;
        for (auto& [where, tally] : m_tallies) {
            tally.stats.lanes = tally.lanes.use();
            if (BranchStats& branches = tally.stats.branches; branches.splits > 0)
                if (const Index side = sideAfter(branches.firstSplit); side != none) {
                    branches.side = m_lines.sites[side].where;
                    branches.sideUse = m_siteLanes[side].use();
                }
            table.emplace(where, std::move(tally.stats));
        }
        return table;
    }

private:
    void addStep(Index path, Index index) {
        const PathStep& step = m_lines.steps[index];
        const PathSite& site = m_lines.sites[step.site];
        LineTally* tally = m_ofSite[step.site];
        if (!tally) return;
        if (site.kind == SiteKind::Line) {
            tally->lanes.add(m_shape, path, step.lanes);
            m_siteLanes[step.site].add(m_shape, path, step.lanes);
        } else if (site.kind == SiteKind::Branch) {
            BranchStats& branches = tally->stats.branches;
            ++branches.executions;
            if (step.operand == 0) return;
            if (branches.splits++ == 0) branches.firstSplit = index;
            if (std::exchange(tally->lastSplitPath, path) != path) ++branches.splitWarps;
        } else if (site.isAccess()) {
            addAccess(*tally, index);
        }
    }

    void addAccess(LineTally& tally, Index index) const {
        const Access access = accessAt(m_lines, m_lines.steps[index]);
        std::vector<AccessStats>& all = tally.stats.accesses;
        const AccessStats* known = tally.stats.find(access.site.kind, access.site.space);
        const std::size_t position = known ? known - all.data() : all.size();
        if (!known) {
            all.push_back({.kind = access.site.kind, .space = access.site.space, .worst = index});
            tally.worstWaste.push_back(0);
        }
        AccessStats& stats = all[position];
        const std::uint64_t wasteBefore = stats.waste();
        ++stats.requests;
        if (access.site.space == PathSite::Space::Global) {
            const std::vector<Sector> sectors = sectorsOf(access);
            const std::uint32_t bytes = bytesUsedIn(sectors);
            stats.cost += sectors.size();
            stats.leastCost += sectorsFor(bytes);
            stats.bytesUsed += bytes;
        } else {
            const BankUse use = bankUseOf(access);
            stats.cost += use.passes;
            stats.leastCost += use.groups;
            stats.worstWays = std::max(stats.worstWays, use.ways);
        }
        if (stats.waste() - wasteBefore <= tally.worstWaste[position]) return;
        tally.worstWaste[position] = stats.waste() - wasteBefore;
        stats.worst = index;
    }

    void addRound(const BarrierRound& round) {
        if (!round.where.known()) return;
        LineTally& tally = m_tallies[round.where];
        BarrierStats& stats = tally.stats.barriers;
        const std::uint64_t waited = round.waitCycles();
        stats.waitCycles += waited;
        stats.workCycles += round.workCycles();
        if (stats.rounds++ > 0 && waited <= tally.worstRoundCycles) return;
        tally.worstRoundCycles = waited;
        stats.lastArrival = round.last().arrival;
        stats.waiters = round.waiters.size();
        stats.longestWaitCycles = round.longestWaitCycles();
        stats.unevenWork = round.last().workSteps > round.waiters.front().workSteps;
    }

    /// The site. Code on another line is preferred, since `a || b` splits within its own before it gets to the body.
    Index sideAfter(Index split) const {
        constexpr Index furthest = 64;
        const PathStep& branch = m_lines.steps[split];
        const WarpPath& path = m_lines.paths[pathOfStep(m_lines, split)];
        Index side = none;
        for (Index i = split + 1; i < std::min(path.firstStep + path.stepCount, split + furthest); ++i) {
            const PathStep& step = m_lines.steps[i];
            const PathSite& site = m_lines.sites[step.site];
            if (site.kind != SiteKind::Line) continue;
            const bool isPartial = (branch.lanes & ~step.lanes) != 0;
            if (site.where != m_lines.sites[branch.site].where) return isPartial ? step.site : side;
            if (isPartial) side = step.site;
        }
        return side;
    }

    const Shape& m_shape;
    const LineDetail& m_lines;
    std::map<SourceLine, LineTally> m_tallies;
    std::vector<LineTally*> m_ofSite;
    std::vector<LaneCounter> m_siteLanes;
};

} // namespace

double AccessStats::shareOfSectorsUsed() const {
    return static_cast<double>(bytesUsed) / (cost * sectorBytes);
}

const AccessStats* LineStats::find(PathSite::Kind kind, PathSite::Space space) const {
    const auto found =
        std::ranges::find_if(accesses, [&](const AccessStats& any) { return any.kind == kind && any.space == space; });
    return found == accesses.end() ? nullptr : &*found;
}

LineTable lineTableOf(const Launch& launch) {
    return launch.lines ? LineTallies(launch).table() : LineTable();
}

Index pathOfStep(const LineDetail& lines, Index step) {
    return std::ranges::upper_bound(lines.paths, step, {}, &WarpPath::firstStep) - lines.paths.begin() - 1;
}

} // namespace warpsight
