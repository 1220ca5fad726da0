#include "instrument/twins.h"

#include "instrument/kernel_notes.h"
#include "instrument/path_probes.h"
#include "instrument/print_calls.h"
#include "instrument/probes.h"
#include "raw/paths.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace warpsight {
namespace {

using ptx::Statement;
using StatementKind = Statement::Kind;

/// Under -G, a jump may go to a label that the debug sections name, and those must stay unique in the file.
std::string withOwnLabel(const Statement& statement) {
    constexpr std::string_view debugPrefix = "$L__tmp";
    std::string text(statement.text);
    if (const std::size_t at = text.find(debugPrefix); at != std::string::npos)
        text.replace(at, debugPrefix.size(), "$ws_tmp");
    return text;
}

std::string_view suffixOf(raw::Twin twin) {
    return raw::twinSuffixes[static_cast<std::size_t>(twin)];
}

/// The labels that lead straight to the end of the thread, with their positions.
std::map<std::string_view, std::size_t> exitLabels(const ptx::Function& function) {
    std::map<std::string_view, std::size_t> labels;
    bool exitFollows = false;
    for (std::size_t i = function.body.size(); i-- > 0;) {
        const Statement& statement = function.body[i];
        if (statement.kind == StatementKind::Label && exitFollows) labels[statement.opcode] = i;
        if (statement.kind == StatementKind::Instruction)
            exitFollows =
                statement.guard.empty() && (statement.is("exit") || (function.isEntry && statement.is("ret")));
    }
    return labels;
}

/// Whether the statements between two positions run straight through, with nothing that waits for other lanes.
bool isPlainRun(const ptx::Function& function, std::size_t from, std::size_t to) {
    const auto interrupts = [](const Statement& statement) {
        return statement.is("bra") || statement.is("brx") || statement.is("call") || statement.is("bar") ||
               statement.is("barrier") || statement.opcode.find(".sync") != std::string_view::npos;
    };
    return from < to && std::none_of(function.body.begin() + from + 1, function.body.begin() + to, interrupts);
}

std::string callOfClone(const Statement& call, raw::Twin twin) {
    const std::string_view callee = call.callee();
    const bool returns = call.operands.front() != callee;
    std::string_view passed = call.operands.back() != callee ? call.operands.back() : "()";
    passed = passed.substr(1, passed.size() - 2);
    const bool passesAny = passed.find_first_not_of(" \t\r\n") != std::string_view::npos;
    return fmt::format("{{\n{}{} {} {}{}{}{}, ({}{}{});\n}}\n", statePassing().store, call.guard, call.opcode,
                       returns ? call.operands.front() : "", returns ? ", " : "", callee, suffixOf(twin), passed,
                       passesAny ? ", " : "", statePassing().arguments);
}

/// The directives with `.maxnreg` set to `cap`. It cannot stand beside `.maxntid` or `.minnctapersm`, which bound the
/// registers less tightly than the cap does; the collector holds launches to the original's thread limit.
std::string withRegisterCap(std::string_view directives, std::uint32_t cap) {
    std::string kept;
    for (std::size_t start = 0; start < directives.size();) {
        const std::string_view line = directives.substr(start, directives.find('\n', start) - start);
        const auto names = [&](std::string_view word) { return line.find(word) != std::string_view::npos; };
        if (!names(".maxntid") && !names(".minnctapersm") && !names(".maxnreg")) kept.append(line).append("\n");
        start += line.size() + 1;
    }
    return fmt::format("{}.maxnreg {}", kept, cap);
}

} // namespace

std::string capKey(std::string_view kernel, raw::Twin twin) {
    return fmt::format("{}{}", kernel, twin == raw::Twin::Lines ? suffixOf(twin) : "");
}

bool isLong(const ptx::Function& kernel) {
    constexpr std::size_t manyStatements = 1000;
    return kernel.body.size() >= manyStatements;
}

TwinWriter::TwinWriter(std::string ptxText, std::vector<raw::Twin> twins, Manifest& manifest)
    : m_module(ptx::parse(std::move(ptxText))), m_twins(std::move(twins)) {
    addKernelNotes(m_module, manifest);
    std::map<std::string_view, std::vector<std::size_t>> callers;
    for (const ptx::Function& function : m_module.functions) {
        Plan plan{.printProbes = planPrintProbes(m_module, function, manifest)};
        plan.prints = !plan.printProbes.empty();
        for (const Statement& statement : function.body) {
            plan.exits = plan.exits || statement.is("exit");
            if (statement.is("call")) callers[statement.callee()].push_back(m_plans.size());
        }
        m_byName[function.name] = m_plans.size();
        m_plans.push_back(std::move(plan));
    }
    if (std::ranges::count(m_twins, raw::Twin::Lines) > 0) {
        auto plan = m_plans.begin();
        for (ProbesByStatement& probes : planPathProbes(m_module, manifest)) {
            plan->steps = !probes.empty();
            (plan++)->pathProbes = std::move(probes);
        }
    }
    for (bool Plan::*trait : {&Plan::prints, &Plan::exits, &Plan::steps}) {
        std::vector<std::size_t> open;
        for (std::size_t i = 0; i < m_plans.size(); ++i)
            if (m_plans[i].*trait) open.push_back(i);
        for (std::size_t next = 0; next < open.size(); ++next)
            for (const std::size_t caller : callers[m_module.functions[open[next]].name])
                if (!std::exchange(m_plans[caller].*trait, true)) open.push_back(caller);
    }
}

std::vector<std::string> TwinWriter::kernelNames() const {
    std::vector<std::string> names;
    for (const ptx::Function& function : m_module.functions)
        if (function.isEntry) names.emplace_back(function.name);
    return names;
}

bool TwinWriter::needsClone(std::string_view function, raw::Twin twin) const {
    const auto found = m_byName.find(function);
    if (found == m_byName.end() || m_module.functions[found->second].isEntry) return false;
    const Plan& plan = m_plans[found->second];
    return plan.prints || plan.exits || (plan.steps && twin == raw::Twin::Lines);
}

std::set<std::size_t> TwinWriter::clonesFor(const std::vector<std::size_t>& kernels, raw::Twin twin) const {
    std::set<std::size_t> clones;
    std::vector<std::size_t> open = kernels;
    for (std::size_t next = 0; next < open.size(); ++next)
        for (const Statement& statement : m_module.functions[open[next]].body)
            if (statement.is("call") && needsClone(statement.callee(), twin))
                if (const std::size_t callee = m_byName.at(statement.callee()); clones.insert(callee).second)
                    open.push_back(callee);
    return clones;
}

std::string TwinWriter::signatureOf(std::size_t index, raw::Twin twin) const {
    const ptx::Function& function = m_module.functions[index];
    // A clone is private to its file, whatever the original's linkage.
    const std::string_view head = function.isEntry ? function.head : function.head.substr(function.head.find(".func"));
    return fmt::format("{}{}{}({}{}{})\n", head, function.name, suffixOf(twin), function.parameters,
                       function.parameters.empty() ? "" : ",\n",
                       function.isEntry ? probeParameter(m_plans[index].prints) : statePassing().parameters);
}

std::string TwinWriter::bodyOf(std::size_t index, raw::Twin twin) const {
    const ptx::Function& function = m_module.functions[index];
    const Plan& plan = m_plans[index];
    const auto toExit = exitLabels(function);
    const bool logsPaths = twin == raw::Twin::Lines;
    const std::string leave =
        (logsPaths ? stepProbe(raw::exitSite) : "") + exitProbe(twin, m_module.target >= 90) + "exit;\n";

    std::string text = "\n{\n" + (function.isEntry ? entryProbe(twin, plan.prints) : statePassing().load);
    if (logsPaths) text += function.isEntry ? pathEntry() : pathCloneEntry();
    std::string ownExits;
    for (std::size_t i = 0; i < function.body.size(); ++i) {
        const Statement& statement = function.body[i];
        if (const auto probe = plan.pathProbes.find(i); logsPaths && probe != plan.pathProbes.end())
            text += probe->second;
        if (const auto probe = plan.printProbes.find(i); probe != plan.printProbes.end()) text += probe->second;

        bool leaves = statement.is("exit") || (function.isEntry && statement.is("ret"));
        // The compiler joins all returns into one. Lanes that return early must not wait there for the others, which
        // may need them gone to pass a barrier, and their own end is worth recording. A short skip may share it.
        if (statement.is("bra") && !statement.operands.empty())
            if (const auto target = toExit.find(statement.operands[0]); target != toExit.end())
                leaves = twin == raw::Twin::Threads || !isPlainRun(function, i, target->second);

        if (leaves && statement.guard.empty()) {
            text += leave;
        } else if (leaves) {
            text += fmt::format("{} bra $ws_exit{};\n", statement.guard, i);
            ownExits += fmt::format("$ws_exit{}:\n{}", i, leave);
        } else if (statement.is("call") && needsClone(statement.callee(), twin)) {
            text += callOfClone(statement, twin);
        } else if (!statement.isDebugLabel()) {
            text += withOwnLabel(statement) + "\n";
        }
    }
    // A body may run off its end, which returns.
    return text + (function.isEntry ? leave : "ret;\n") + ownExits + "}\n";
}

std::string TwinWriter::write(const TwinLimits& limits) const {
    std::vector<std::size_t> kernels;
    for (std::size_t i = 0; i < m_plans.size(); ++i)
        if (m_module.functions[i].isEntry && !limits.dropped.contains(m_module.functions[i].name)) kernels.push_back(i);
    if (kernels.empty()) return *m_module.text;

    std::string added = "\n";
    for (const raw::Twin twin : m_twins) {
        const std::set<std::size_t> clones = clonesFor(kernels, twin);
        for (const std::size_t clone : clones)
            added += fmt::format("{}{};\n", signatureOf(clone, twin), m_module.functions[clone].directives);
        for (const std::size_t clone : clones)
            added += fmt::format("{}{}{}", signatureOf(clone, twin), m_module.functions[clone].directives,
                                 bodyOf(clone, twin));
        for (const std::size_t kernel : kernels) {
            const ptx::Function& function = m_module.functions[kernel];
            if ((twin == raw::Twin::Warps || twin == raw::Twin::Warps1D) && isLong(function)) continue;
            const auto cap = limits.registerCaps.find(capKey(function.name, twin));
            added += signatureOf(kernel, twin);
            added += cap == limits.registerCaps.end() ? std::string(function.directives)
                                                      : withRegisterCap(function.directives, cap->second);
            added += bodyOf(kernel, twin);
        }
    }
    // After the last function, everything that a twin may name has been declared.
    const std::string_view last = m_module.functions.back().text;
    return std::string(*m_module.text).insert(last.data() + last.size() - m_module.text->data(), added);
}

} // namespace warpsight
