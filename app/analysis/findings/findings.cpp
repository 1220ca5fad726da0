#include "analysis/findings/checks.h"
#include "analysis/lines/inside.h"

#include "trace/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace warpsight {

std::string Finding::text() const {
    return fmt::format("{}{} {}", message, count > 1 ? fmt::format(" Seen {}.", formatCount(count, "time")) : "",
                       advice);
}

Finding* FindingList::add(const Case& found) {
    auto& [finding, worstCostNs] = m_entries[{found.id, found.where, found.topic}];
    finding.costNs += found.costNs;
    if (++finding.count > 1 && found.costNs <= worstCostNs) return nullptr;
    worstCostNs = found.costNs;
    finding.id = found.id;
    finding.severity = found.severity;
    finding.where = found.where;
    return &finding;
}

std::vector<Finding> FindingList::ranked() && {
    std::vector<Finding> findings;
    findings.reserve(m_entries.size());
    for (auto& [key, entry] : m_entries) findings.push_back(std::move(entry.finding));
    std::ranges::stable_sort(findings, {},
                             [](const Finding& f) { return std::tuple(f.severity, -f.costNs, f.span.startNs); });
    return findings;
}

void pointAtLaunch(Finding& finding, const TraceIndex& index, Index launch) {
    finding.evidence = launchSubject(index, launch);
    const Launch& shown = index.trace().launches[launch];
    finding.span = shown.hasTimes() ? spanOf(shown) : index.lifeOf(launch);
}

std::string callPhrase(const Call& call) {
    return call.where.known() ? fmt::format("{} on line {}", call.name, call.where.line) : call.name;
}

Subject callSubject(const TraceIndex& index, Index call) {
    return itemSubject(index, {spanOf(index.trace().calls[call]), TrackItem::Kind::Call, call});
}

std::uint64_t warpsRecorded(const Launch& launch) {
    return std::ranges::count_if(launch.warps, [](const Stamp& warp) { return warp.state >= Stamp::Complete; });
}

std::vector<Finding> findFindings(const TraceIndex& index, const Waits& waits) {
    FindingList list;
    checkFailures(index, list);
    checkCalls(index, list);
    checkLosses(index, list);
    checkLines(index, list);
    checkShapes(index, list);
    checkWaits(index, waits, list);
    return std::move(list).ranked();
}

std::string whatWasChecked(const Trace& trace) {
    const auto count = [](std::size_t n, const char* one, const char* many) {
        return fmt::format("{} {}", formatCount(n), n == 1 ? one : many);
    };
    const bool measured = trace.origin == Trace::Origin::Measured;
    const bool hasLines = hasSlowedTimes(trace);
    return fmt::format("Checked {} and {} for rejected launches, {}partial warps, idle SMs, tail waves, low occupancy "
                       "and waits{}. Not checked: whether the results are right{}.",
                       count(trace.launches.size(), "launch", "launches"),
                       count(trace.transfers.size(), "copy", "copies"),
                       measured ? "failed calls, faults, hangs, a missing sync, lost output and records, " : "",
                       hasLines ? ", and the chosen blocks for divergence, barrier waits and memory patterns" : "",
                       hasLines ? "" : ", and divergence, barriers and memory patterns, which need --detail lines");
}

} // namespace warpsight
