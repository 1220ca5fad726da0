// What the analysis says: the order of blocks over repeated launches, and findings.
#include "analysis/explanation.h"
#include "analysis/findings/findings.h"
#include "analysis/order/order_text.h"
#include "lesson/values/query.h"
#include "trace/error.h"

#include <algorithm>

namespace warpsight {
namespace {

std::size_t outcomeCount(const Query& q, OrderKind kind) {
    for (const Repeats& repeats : findRepeats(q.index))
        if (std::ranges::count(repeats, q.launchNumber()) != 0)
            return orderStatsOf(q.index, repeats)[kind].tallies.size();
    throw Error("this launch did not finish with all its blocks recorded.");
}

std::string printOrderText(const Query& q) {
    constexpr std::size_t mostBlocks = 16;
    q.blocks();
    return outcomeText(outcomeOf(q.index, q.launchNumber(), OrderKind::Print), OrderKind::Print, mostBlocks);
}

bool printedInIndexOrder(const Query& q) {
    std::vector<std::pair<std::uint64_t, std::uint32_t>> threads;
    for (const OutputLine& line : q.trace().output) {
        if (line.launch != q.launchNumber() || line.print == none) continue;
        const Print& print = q.launch().prints[line.print];
        threads.emplace_back(print.block, print.thread);
    }
    if (threads.empty()) throw Error("no output is tied to this launch.");
    return std::ranges::is_sorted(threads);
}

bool hasFinding(const Query& q) {
    return std::ranges::count(q.index.explanation().findings, q.text(), &Finding::id) != 0;
}

} // namespace

std::vector<NamedValue> orderValues() {
    using enum Value::Kind;
    using Q = const Query&;
    return {
        namedValue("placements", Number, [](Q q) { return outcomeCount(q, OrderKind::Placement); }),
        namedValue("start_orders", Number, [](Q q) { return outcomeCount(q, OrderKind::Start); }),
        namedValue("print_orders", Number, [](Q q) { return outcomeCount(q, OrderKind::Print); }),
        namedValue("finish_orders", Number, [](Q q) { return outcomeCount(q, OrderKind::Finish); }),
        namedValue("print_order", Text, [](Q q) { return printOrderText(q); }),
        namedValue("printed_in_order", Truth, [](Q q) { return printedInIndexOrder(q); }),
        namedValue("found(\"id\")", Truth, [](Q q) { return hasFinding(q); }),
    };
}

} // namespace warpsight
