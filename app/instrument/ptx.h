// Reads as much of a PTX file's structure as rewriting needs. Linear in the text, which all the views point into.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace warpsight::ptx {

struct Location {
    std::uint32_t file = 0; ///< A key of Module::files; 0 if unknown.
    std::uint32_t line = 0;
    std::uint32_t column = 0;
    auto operator<=>(const Location&) const = default;
};

struct Statement {
    enum class Kind : std::uint8_t { Instruction, Directive, Loc, Label, Open, Close };
    Kind kind = Kind::Instruction;
    std::string_view text;   ///< Whole, with its `;` or `:`.
    std::string_view guard;  ///< "@%p1", "@!%p1" or empty.
    std::string_view opcode; ///< With its modifiers; for a label, its name.
    std::vector<std::string_view> operands;
    std::vector<Location> inlined; ///< For a Loc: its location, then each call that it was inlined at.
    bool isJumpedTo = false;       ///< For a label.

    /// Whether this is an instruction `name`, with or without modifiers.
    bool is(std::string_view name) const;
    /// The function or register that a `call` names; empty for other statements.
    std::string_view callee() const;
    /// Whether it is a label that only the debug sections use.
    bool isDebugLabel() const;
};

struct Function {
    bool isEntry = false;
    std::string_view text;
    std::string_view head; ///< Up to the name: linkage, `.entry` or `.func`, and return values.
    std::string_view name;
    std::string_view parameters; ///< Between the parentheses.
    std::string_view directives; ///< Between the parameters and the body.
    std::vector<Statement> body;
};

struct Module {
    std::shared_ptr<const std::string> text; ///< The input, with its comments blanked.
    std::uint32_t target = 0;                ///< 90 for sm_90.
    std::vector<Function> functions;         ///< Definitions only.
    bool isDebug = false;                    ///< Compiled with -G.
    std::map<std::uint32_t, std::string> files;
    std::map<std::string_view, std::string> strings; ///< Initialised byte arrays, up to the first zero.
};

/// Throws Error on unbalanced or unfinished text.
Module parse(std::string text);

/// The "%p1" of "@!%p1". Inline assembly may put spaces between them.
std::string_view predicateOf(std::string_view guard);

} // namespace warpsight::ptx
