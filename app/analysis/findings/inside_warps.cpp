// What the paths of the chosen blocks show: divergence, barrier waits and memory patterns.
#include "analysis/findings/checks.h"
#include "analysis/lines/inside.h"
#include "analysis/lines/wording.h"
#include "trace/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace warpsight {
namespace {

using Severity = Finding::Severity;

/// A branch that splits less often than this is a guard at an edge, and costs little.
constexpr double costlySplitShare = 0.2;
constexpr double costlyWaitShare = 0.2;
/// Warps with the same work drift apart by up to some thousands of cycles, from the probes and from memory.
constexpr std::uint64_t driftCycles = 20'000;
constexpr std::size_t mostWarpsListed = 8;

/// Nothing if it would only say that each warp once had all its lanes, as in a loop's first round.
std::string lanesInWarps(const std::vector<std::uint32_t>& lanes, std::uint64_t block) {
    if (std::ranges::all_of(lanes, [](std::uint32_t count) { return count % lanesPerWarp == 0; })) return {};
    const std::size_t shown = std::min(lanes.size(), mostWarpsListed);
    std::string list;
    for (std::size_t i = 0; i < shown; ++i)
        list += fmt::format("{}{}", i == 0 ? "" : i + 1 == shown ? " and " : ", ", lanes[i]);
    return fmt::format(" Block {}'s {}{} ran it with {} lanes.", block, shown < lanes.size() ? "first " : "",
                       shown > 1 ? "warps" : "warp", list);
}

class LineChecker {
public:
    LineChecker(const TraceIndex& index, Index launch, FindingList& list)
        : m_index(index), m_trace(index.trace()), m_inside{&m_trace.launches[launch], launch}, m_list(list),
          m_kernel(m_trace.kernels[m_inside.launch->kernel].name) {}

    void checkAll() {
        for (const auto& [where, line] : m_index.lineTable(m_inside.launchIndex)) {
            checkBranches(where, line.branches);
            checkBarriers(where, line.barriers);
            for (const AccessStats& accesses : line.accesses)
                if (isWasteful(accesses))
                    accesses.space == PathSite::Space::Global ? reportSectors(where, accesses)
                                                              : reportBanks(where, accesses);
        }
    }

private:
    /// Times under the probes are no measure. These findings are what such a run is made for, so they come first, in
    /// the order of the work that they wasted.
    Finding* add(std::string_view id, Severity severity, SourceLine where, double waste, Index step) {
        Finding* finding = m_list.add({id, severity, where, m_kernel, m_trace.endNs() + waste});
        if (!finding) return nullptr;
        const Inside inside = m_inside.at(pathOfStep(m_inside.lines(), step));
        const Nanos timeNs = BlockClock(m_index, inside).timeOf(inside.lines().steps[step].cycle);
        finding->evidence = insideSubject(m_index, inside, where);
        finding->span = instant(timeNs);
        return finding;
    }

    void checkBranches(SourceLine where, const BranchStats& branches) {
        if (branches.splits == 0) return;
        const bool isCostly = branches.splits >= costlySplitShare * branches.executions;
        Finding* finding =
            add("divergence", isCostly ? Severity::Cost : Severity::Note, where, branches.splits, branches.firstSplit);
        if (!finding) return;
        finding->title = isCostly ? "Warps diverge" : "A few warps diverge";
        finding->message =
            fmt::format("In {} {}, this branch split {}, of {} recorded.", m_kernel, buildLabel(m_inside.lines()),
                        formatCount(branches.splitWarps, "warp"), formatCount(m_inside.lines().paths.size()));
        if (const LaneUse& side = branches.sideUse; side.warps > 0)
            finding->message +=
                fmt::format(" The code behind it, on {}, had {}, {} divergent.", lineLabel(m_trace, branches.side),
                            formatCount(side.warps, "active warp"), formatCount(side.divergentWarps)) +
                lanesInWarps(side.lanesByWarp, m_inside.warp().block);
        finding->advice = isCostly ? "A split warp runs each side in turn while its other lanes idle. Try to make the "
                                     "condition the same for all 32 threads of a warp."
                                   : "That costs little, and is usual for a test at the edge of the data.";
    }

    void checkBarriers(SourceLine where, const BarrierStats& barriers) {
        if (barriers.waitShare() < costlyWaitShare ||
            (!barriers.unevenWork && barriers.longestWaitCycles < driftCycles))
            return;
        Finding* finding = add("barrier-wait", Severity::Cost, where,
                               barriers.waitShare() * barriers.rounds * barriers.waiters, barriers.lastArrival);
        if (!finding) return;
        const WarpPath& last = m_inside.lines().paths[pathOfStep(m_inside.lines(), barriers.lastArrival)];
        finding->title = "Warps wait at a barrier";
        finding->message = fmt::format(
            "In {}, warp {} of block {} held up {} at this barrier, for up to {}. Waiting here took {:.0f}% of the "
            "warps' time since the barrier before or their start; these times are slowed by the probes.",
            m_kernel, last.warp, last.block, formatCount(barriers.waiters - 1, "other warp"),
            formatCount(barriers.longestWaitCycles, "cycle"), 100 * barriers.waitShare());
        finding->advice =
            "A barrier opens only when the block's last warp arrives. Share the work before it evenly, or "
            "use smaller blocks, so that others can run meanwhile.";
    }

    void reportSectors(SourceLine where, const AccessStats& accesses) {
        Finding* finding = add("uncoalesced", Severity::Cost, where, accesses.waste(), accesses.worst);
        if (!finding) return;
        finding->title = fmt::format("Global {}s are scattered", toString(accesses.kind));
        finding->message = fmt::format(
            "In {}, a warp's {} here touched {} sectors of 32 bytes where {} would do: {} of the {} bytes moved were "
            "used ({:.0f}%), over {}.",
            m_kernel, toString(accesses.kind), formatMean(accesses.costPerRequest()),
            formatMean(static_cast<double>(accesses.leastCost) / accesses.requests), formatCount(accesses.bytesUsed),
            formatCount(accesses.cost * sectorBytes), 100 * accesses.shareOfSectorsUsed(),
            formatCount(accesses.requests, "request"));
        finding->advice = "Let neighbouring threads use neighbouring addresses: make threadIdx.x the index that varies "
                          "fastest, or stage the data in shared memory.";
    }

    void reportBanks(SourceLine where, const AccessStats& accesses) {
        Finding* finding = add("bank-conflict", Severity::Cost, where, accesses.waste(), accesses.worst);
        if (!finding) return;
        finding->title = fmt::format("Shared {}s have bank conflicts", toString(accesses.kind));
        finding->message = fmt::format(
            "In {}, a warp's {} here met a {}-way bank conflict at worst: {} took {} passes where {} would do.",
            m_kernel, toString(accesses.kind), accesses.worstWays, formatCount(accesses.requests, "request"),
            formatCount(accesses.cost), formatCount(accesses.leastCost));
        finding->advice =
            "Words that lie 128 bytes apart share a bank, which serves one of them at a time. Pad each row "
            "by an element, or let neighbouring threads use neighbouring words.";
    }

    const TraceIndex& m_index;
    const Trace& m_trace;
    Inside m_inside; ///< At the launch's first path.
    FindingList& m_list;
    const std::string& m_kernel;
};

void checkPathsWhole(const TraceIndex& index, Index id, FindingList& list) {
    const Launch& launch = index.trace().launches[id];
    if (launch.detail != Detail::Lines || launch.status != Launch::Status::Finished) return;
    if (launch.lines && !launch.lines->lacksBlocks && std::ranges::none_of(launch.lines->paths, &WarpPath::cut)) return;
    Finding* finding = list.add({"records-dropped", Severity::Cost, launch.where, launch.note});
    if (!finding) return;
    finding->title = "Some paths are incomplete";
    finding->message = fmt::format("The paths of {} are not whole. {}", launchLabel(index.trace(), id), launch.note);
    finding->advice =
        "The figures for its lines count only what was recorded. Choose fewer blocks, or a smaller input.";
    pointAtLaunch(*finding, index, id);
}

} // namespace

void checkLines(const TraceIndex& index, FindingList& list) {
    for (Index id = 0; id < index.trace().launches.size(); ++id) {
        checkPathsWhole(index, id, list);
        if (index.trace().launches[id].lines) LineChecker(index, id, list).checkAll();
    }
}

} // namespace warpsight
