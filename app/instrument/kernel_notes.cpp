#include "instrument/kernel_notes.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

namespace warpsight {
namespace {

/// nvcc spreads a call over many lines.
std::string onOneLine(std::string_view statement) {
    std::string line;
    for (const char c : statement)
        if (!std::isspace(static_cast<unsigned char>(c)))
            line += c;
        else if (!line.ends_with(' '))
            line += ' ';
    return line;
}

/// No PTX for a function that is not in the program's own files.
KernelNotes notesOn(const ptx::Module& module, const ptx::Function& function, const Manifest& manifest) {
    using Kind = ptx::Statement::Kind;
    KernelNotes notes{.asWritten = module.isDebug};
    const auto firstLoc = std::ranges::find(function.body, Kind::Loc, &ptx::Statement::kind);
    if (firstLoc != function.body.end()) notes.where = manifest.lineOf(module, *firstLoc);
    if (!notes.where.known()) return notes;

    notes.ptx = fmt::format("{}{}(\n\t{}\n)\n{}{}{{\n", function.head, function.name, function.parameters,
                            function.directives, function.directives.empty() ? "" : "\n");
    SourceLine shown;
    for (const ptx::Statement& statement : function.body) {
        if (statement.kind == Kind::Loc) {
            const SourceLine line = manifest.lineOf(module, statement);
            if (line.known() && std::exchange(shown, line) != line)
                notes.ptx += fmt::format("\t.loc\t{} {} 0\n", line.file, line.line);
        } else if (!statement.isDebugLabel()) {
            notes.ptx += fmt::format("{}{}\n", statement.kind == Kind::Label ? "" : "\t", onOneLine(statement.text));
        }
    }
    notes.ptx += "}\n";
    return notes;
}

} // namespace

void addKernelNotes(const ptx::Module& module, Manifest& manifest) {
    std::map<std::string_view, KernelNotes> notes;
    std::map<std::string_view, std::set<std::string_view>> callees;
    for (const ptx::Function& function : module.functions) {
        notes[function.name] = notesOn(module, function, manifest);
        for (const ptx::Statement& statement : function.body)
            if (statement.is("call")) callees[function.name].insert(statement.callee());
    }
    for (const ptx::Function& kernel : module.functions) {
        if (!kernel.isEntry) continue;
        KernelNotes& whole = manifest.kernels[std::string(kernel.name)] = notes[kernel.name];
        std::vector reached{kernel.name};
        std::set seen{kernel.name};
        for (std::size_t next = 0; next < reached.size() && whole.where.known(); ++next)
            for (const std::string_view callee : callees[reached[next]])
                if (seen.insert(callee).second) {
                    reached.push_back(callee);
                    whole.ptx += notes[callee].ptx;
                    whole.launchesKernels |=
                        callee.starts_with("cudaLaunchDevice") || callee.starts_with("__cudaCDP2LaunchDevice");
                }
    }
}

} // namespace warpsight
