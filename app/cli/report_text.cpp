#include "cli/report.h"

#include "analysis/explanation.h"
#include "analysis/labels.h"
#include "analysis/order/order_text.h"
#include "analysis/waits/wording.h"
#include "cli/report_lines.h"
#include "trace/launch_edit.h"
#include "trace/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <ostream>

namespace warpsight {
namespace {

constexpr std::size_t reportColumns = 100;
constexpr std::size_t mostLaunchRows = 20;
constexpr std::size_t mostOrderGroups = 3;
constexpr std::size_t mostFindingsShown = 20;

/// Wraps at spaces. A trace may come from anyone, so its control characters never reach the terminal.
void writeParagraph(std::ostream& out, std::size_t indent, std::string text) {
    std::ranges::replace_if(
        text, [](unsigned char c) { return c < ' ' || c == 0x7f; }, ' ');
    for (std::string_view rest = text; !rest.empty();) {
        std::size_t cut = rest.size() <= reportColumns - indent ? rest.size() : rest.rfind(' ', reportColumns - indent);
        if (cut == std::string_view::npos) cut = std::min(rest.find(' '), rest.size());
        out << std::string(indent, ' ') << rest.substr(0, cut) << '\n';
        rest.remove_prefix(std::min(cut + 1, rest.size()));
    }
}

void writeRemainder(std::ostream& out, std::size_t total, std::size_t shown) {
    if (total > shown)
        writeParagraph(out, 2, fmt::format("And {} more: --json lists all.", formatCount(total - shown)));
}

std::string placeOf(const Trace& trace, SourceLine where) {
    return where.known() ? fmt::format(", {}:{}", trace.sources[where.file].name, where.line) : "";
}

/// The launches of one kernel and shape from one line into one stream, with one ending.
struct LaunchRow {
    Index first = 0;
    std::vector<Nanos> lengthsNs;
    std::uint64_t recorded = 0;
};

std::vector<LaunchRow> launchRows(const Trace& trace) {
    std::map<std::tuple<Index, SourceLine, Index, Launch::Status, std::string, bool>, std::size_t> rowOf;
    std::vector<LaunchRow> rows;
    for (Index id = 0; id < trace.launches.size(); ++id) {
        const Launch& launch = trace.launches[id];
        const auto entry = rowOf.try_emplace({launch.kernel, launch.where, launch.stream, launch.status,
                                              toString(launch.shape), launch.detail == Detail::Lines},
                                             rows.size());
        if (entry.second) rows.push_back({id});
        LaunchRow& row = rows[entry.first->second];
        row.lengthsNs.push_back(launch.endNs - launch.startNs);
        row.recorded += warpsRecorded(launch);
    }
    return rows;
}

void writeLaunchRow(std::ostream& out, const Trace& trace, LaunchRow& row) {
    const Launch& launch = trace.launches[row.first];
    const std::size_t count = row.lengthsNs.size();
    writeParagraph(out, 2,
                   fmt::format("{}{}, stream {}{}", launchLabel(trace, row.first), placeOf(trace, launch.where),
                               launch.stream, count > 1 ? ", " + formatCount(count, "time") : ""));
    if (!launch.hasTimes())
        return writeParagraph(out, 4, launch.status == Launch::Status::Rejected ? "rejected" : "never started");

    std::ranges::sort(row.lengthsNs);
    const Occupancy occupancy = occupancyOf(trace.deviceOf(launch), trace.kernels[launch.kernel], launch.shape);
    writeParagraph(out, 4,
                   fmt::format("{}{}{}{}; {} of {} {}; an SM holds {}, limited by {}",
                               launch.status == Launch::Status::Finished ? "" : "cut short after ",
                               count > 1 ? "median " : "", formatDuration(row.lengthsNs[count / 2]),
                               launch.detail == Detail::Lines ? " (slowed by line probes)" : "",
                               formatCount(row.recorded), formatCount(launch.shape.warpCount() * count, "warp"),
                               trace.origin == Trace::Origin::Measured ? "recorded" : "predicted",
                               formatCount(occupancy.blocksPerSm, "block"), limiterInWords(occupancy.limiter)));
    if (launch.printCalls > 0)
        writeParagraph(out, 4,
                       fmt::format("printf{}: {}, {} delivered", count > 1 ? " in the first" : "",
                                   formatCount(launch.printCalls, "call"), formatCount(launch.printsDelivered)));
    writeParagraph(out, 4, launch.note);
}

void writeOrder(std::ostream& out, const TraceIndex& index) {
    std::vector<Repeats> groups = index.explanation().repeats;
    std::erase_if(groups,
                  [&](const Repeats& group) { return group.size() < 2 || index.blocks(group[0]).stamps().size() < 2; });
    // A prediction's ties are broken by a seed, which says nothing about a GPU.
    if (groups.empty() || index.trace().origin == Trace::Origin::Predicted) return;
    out << "\nOrder\n";
    for (std::size_t i = 0; i < std::min(groups.size(), mostOrderGroups); ++i) {
        const OrderStats stats = orderStatsOf(index, groups[i]);
        writeParagraph(out, 2, repeatsTitle(index.trace(), groups[i]));
        for (const OrderKind kind : orderKinds) {
            if (stats[kind].tallies.empty()) continue;
            const Ordering::Tally& commonest = stats[kind].tallies.front();
            writeParagraph(out, 4,
                           fmt::format("{}; commonest ({}): {}", distinctOutcomes(stats, kind),
                                       formatCount(commonest.count, "time"), outcomeText(commonest.outcome, kind, 12)));
        }
        for (const std::string& fact : whatNeverVaried(index, stats)) writeParagraph(out, 4, fact);
    }
    writeRemainder(out, groups.size(), mostOrderGroups);
    writeParagraph(out, 2, "Brackets hold ties. " + std::string(orderDisclaimer));
}

void writeFinding(std::ostream& out, const Trace& trace, const Finding& finding) {
    writeParagraph(out, 2, fmt::format("{} [{}{}]", finding.title, finding.id, placeOf(trace, finding.where)));
    writeParagraph(out, 4, finding.text());
}

void writeFindings(std::ostream& out, const TraceIndex& index) {
    const std::vector<Finding>& findings = index.explanation().findings;
    out << "\nWhat happened\n";
    for (std::size_t i = 0; i < std::min(findings.size(), mostFindingsShown); ++i)
        writeFinding(out, index.trace(), findings[i]);
    writeRemainder(out, findings.size(), mostFindingsShown);
    writeParagraph(out, 2, whatWasChecked(index.trace()));
}

} // namespace

std::string originPhrase(const Trace& trace) {
    std::string text = trace.origin == Trace::Origin::Measured ? "Measured on " : "Predicted, not measured, for ";
    for (const Device& device : trace.devices)
        text += fmt::format("{}{} ({})", &device == trace.devices.data() ? "" : ", ", device.name,
                            formatCount(device.smIds.size(), "SM"));
    return text;
}

const Run& decisiveRun(const Trace& trace) {
    return *std::find_if(trace.runs.begin(), trace.runs.end() - 1,
                         [](const Run& run) { return run.ending != Run::Ending::Exited || run.code != 0; });
}

void writeFailures(const TraceIndex& index, std::ostream& out) {
    const std::vector<Finding>& findings = index.explanation().findings;
    for (std::size_t i = 0; i < std::min(findings.size(), mostFindingsShown); ++i)
        if (findings[i].severity == Finding::Severity::Failure) writeFinding(out, index.trace(), findings[i]);
}

void writeTextReport(const TraceIndex& index, std::ostream& out) {
    const Trace& trace = index.trace();
    writeParagraph(out, 0, trace.title);
    writeParagraph(out, 0,
                   fmt::format("{}: {} in {}; the program {}.", originPhrase(trace),
                               formatCount(trace.runs.size(), "run"), formatDuration(trace.endNs()),
                               endingLabel(decisiveRun(trace))));
    for (const std::string& edit : trace.edits) writeParagraph(out, 0, "Launch edit: " + edit);
    for (const std::string& assumption : trace.assumptions) writeParagraph(out, 0, "Assumed: " + assumption);

    std::vector<LaunchRow> rows = launchRows(trace);
    out << (rows.empty() ? "\nNo kernel was launched.\n" : "\nLaunches\n");
    for (std::size_t i = 0; i < std::min(rows.size(), mostLaunchRows); ++i) {
        writeLaunchRow(out, trace, rows[i]);
        for (const std::string& row : linesText(index, rows[i].first)) writeParagraph(out, 4, row);
    }
    writeRemainder(out, rows.size(), mostLaunchRows);
    writeOrder(out, index);
    writeFindings(out, index);
}

} // namespace warpsight
