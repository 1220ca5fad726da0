// What the warps of the chosen blocks did on the line that holds some code.
#include "analysis/lines/access.h"
#include "analysis/lines/barriers.h"
#include "analysis/lines/inside.h"
#include "analysis/lines/ptx_listing.h"
#include "lesson/values/query.h"
#include "trace/error.h"

#include <fmt/core.h>

#include <algorithm>

namespace warpsight {
namespace {

SourceLine quotedLine(const Query& q) {
    return lineHolding(q.trace(), q.text(), q.launchNumber());
}

const LineStats& quotedStats(const Query& q) {
    const LineTable& table = q.index.lineTable(q.launchNumber());
    const auto found = table.find(quotedLine(q));
    if (found == table.end())
        throw Error(fmt::format("launch {} has no warp that was seen on that line.", q.launchNumber() + 1));
    return found->second;
}

/// The kind that the line made first.
const AccessStats& quotedAccesses(const Query& q, PathSite::Space space) {
    const std::vector<AccessStats>& all = quotedStats(q).accesses;
    const auto found = std::ranges::find(all, space, &AccessStats::space);
    if (found == all.end()) throw Error("that line did not touch that kind of memory.");
    return *found;
}

/// Of the first chosen block.
std::vector<BarrierRound> firstBlockRounds(const Query& q) {
    if (!q.launch().lines) throw Error(fmt::format("launch {} was not recorded line by line.", q.launchNumber() + 1));
    return barrierRounds(*q.launch().lines, 0, q.launch().shape.warpsPerBlock());
}

std::uint32_t mostAwaitedWarp(const Query& q) {
    const std::vector<BarrierRound> rounds = firstBlockRounds(q);
    if (rounds.empty()) throw Error("no warp waited at a barrier.");
    return q.launch().lines->paths[std::ranges::max_element(rounds, {}, &BarrierRound::waitCycles)->last().path].warp;
}

Nanos timeReached(const Query& q) {
    const SourceLine where = quotedLine(q);
    if (const auto& lines = q.launch().lines)
        for (Index i = 0; i < lines->steps.size(); ++i)
            if (lines->sites[lines->steps[i].site].where == where)
                return BlockClock(q.index, {&q.launch(), q.launchNumber(), pathOfStep(*lines, i)})
                    .timeOf(lines->steps[i].cycle);
    throw Error("no warp was seen on that line.");
}

} // namespace

std::vector<NamedValue> lineValues() {
    using enum Value::Kind;
    using enum PathSite::Space;
    using Q = const Query&;
    return {
        namedValue("reached(\"code\")", Time, [](Q q) { return timeReached(q); }),
        namedValue("times_run(\"code\")", Number, [](Q q) { return quotedStats(q).lanes.executions; }),
        namedValue("lanes(\"code\")", Number, [](Q q) { return quotedStats(q).lanes.meanLanes(); }),
        namedValue("lane_use(\"code\")", Share, [](Q q) { return quotedStats(q).lanes.share(); }),
        namedValue("active_warps(\"code\")", Number, [](Q q) { return quotedStats(q).lanes.warps; }),
        namedValue("split_warps(\"code\")", Number, [](Q q) { return quotedStats(q).branches.splitWarps; }),
        namedValue(
            "branch_removed(\"code\")", Truth,
            [](Q q) { return std::ranges::binary_search(removedBranches(q.trace(), q.kernel()), quotedLine(q)); }),

        namedValue("barriers", Number, [](Q q) { return firstBlockRounds(q).size(); }),
        namedValue("last_warp", Number, [](Q q) { return mostAwaitedWarp(q); }),

        namedValue("sectors(\"code\")", Number, [](Q q) { return quotedAccesses(q, Global).costPerRequest(); }),
        namedValue("sector_use(\"code\")", Share, [](Q q) { return quotedAccesses(q, Global).shareOfSectorsUsed(); }),
        namedValue("passes(\"code\")", Number, [](Q q) { return quotedAccesses(q, Shared).costPerRequest(); }),
    };
}

} // namespace warpsight
