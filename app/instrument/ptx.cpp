#include "instrument/ptx.h"

#include "trace/error.h"

#include <algorithm>
#include <charconv>
#include <set>

namespace warpsight::ptx {
namespace {

constexpr std::string_view beforePredicate = "@! \t\r\n";
constexpr std::string_view blanks = " \t\r\n";
constexpr auto nowhere = std::string_view::npos;

std::string_view trim(std::string_view text) {
    const std::size_t first = text.find_first_not_of(blanks);
    return first == nowhere ? text.substr(text.size()) : text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

bool isNameCharacter(char c) {
    return std::isalnum(static_cast<unsigned char>(c)) || c == '_' || c == '$' || c == '%';
}

/// The position of the quote that closes the one at `open`.
std::size_t closingQuote(std::string_view text, std::size_t open) {
    for (std::size_t i = open + 1; i < text.size(); i += text[i] == '\\' ? 2 : 1)
        if (text[i] == '"') return i;
    throw Error("The PTX has an unfinished string.");
}

void blankComments(std::string& text) {
    for (std::size_t i = 0; i + 1 < text.size(); ++i) {
        if (text[i] == '"') {
            i = closingQuote(text, i);
        } else if (text[i] == '/' && (text[i + 1] == '/' || text[i + 1] == '*')) {
            const bool toLineEnd = text[i + 1] == '/';
            const std::size_t close = std::min(text.find(toLineEnd ? "\n" : "*/", i + 2), text.size());
            const std::size_t end = std::min(toLineEnd ? close : close + 2, text.size());
            std::replace_if(
                text.begin() + i, text.begin() + end, [](char c) { return c != '\n'; }, ' ');
            i = end - 1;
        }
    }
}

/// Splits at the commas that are outside all brackets.
std::vector<std::string_view> splitOperands(std::string_view text) {
    std::vector<std::string_view> operands;
    std::size_t start = 0;
    int depth = 0;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const char c = text[i];
        depth += (c == '(' || c == '[' || c == '{') - (c == ')' || c == ']' || c == '}');
        if (c == ',' && depth == 0) {
            operands.push_back(trim(text.substr(start, i - start)));
            start = i + 1;
        }
    }
    if (const std::string_view last = trim(text.substr(start)); !last.empty()) operands.push_back(last);
    return operands;
}

/// Takes the next run of digits off the front of `text`; 0 if there is none.
std::uint32_t takeNumber(std::string_view& text) {
    text.remove_prefix(std::min(text.find_first_of("0123456789"), text.size()));
    std::uint32_t value = 0;
    text.remove_prefix(std::from_chars(text.data(), text.data() + text.size(), value).ptr - text.data());
    return value;
}

Location locationIn(std::string_view text) {
    return {takeNumber(text), takeNumber(text), takeNumber(text)};
}

/// A path as `.file` quotes it: backslashes escape, and bytes beyond ASCII are in octal.
std::string unescape(std::string_view text) {
    std::string plain;
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (text[i] != '\\' || i + 1 == text.size()) {
            plain += text[i];
            continue;
        }
        const std::string_view digits = text.substr(i + 1, 3);
        unsigned byte = 0;
        const auto length = std::from_chars(digits.data(), digits.data() + digits.size(), byte, 8).ptr - digits.data();
        plain += length > 0 ? static_cast<char>(byte) : digits[0];
        i += std::max<std::size_t>(length, 1);
    }
    return plain;
}

class Parser {
public:
    explicit Parser(Module& module) : m_module(module), m_text(*module.text) {}

    void readModule() {
        while (skipBlanks()) {
            const std::size_t start = m_at;
            if (ahead(".file")) {
                readFileName(takeThrough("\n"));
            } else if (ahead(".target")) {
                std::string_view line = takeThrough("\n");
                m_module.target = takeNumber(line);
                m_module.isDebug = line.find("debug") != nowhere;
            } else if (ahead(".version") || ahead(".address_size")) {
                takeThrough("\n");
            } else if (ahead(".section")) {
                takeThrough("}");
            } else if (const std::string_view head = takeThrough(";{="); head.ends_with('=')) {
                readInitialiser(head, takeThrough(";"));
            } else if (head.ends_with('{')) {
                readFunction(start, head.substr(0, head.size() - 1));
            } else if (head.find(".entry") != nowhere && head.find(".pragma") != nowhere) {
                // A pragma's semicolon may stand between a kernel's parameters and its body.
                takeThrough("{");
                readFunction(start, m_text.substr(start, m_at - 1 - start));
            }
        }
    }

private:
    bool skipBlanks() {
        m_at = std::min(m_text.find_first_not_of(blanks, m_at), m_text.size());
        return m_at < m_text.size();
    }

    bool ahead(std::string_view word) const {
        const std::string_view rest = m_text.substr(m_at);
        return rest.starts_with(word) && (rest.size() == word.size() || !isNameCharacter(rest[word.size()]));
    }

    /// Up to and including the first of `ends` outside a string. The end of the text also ends a line.
    std::string_view takeThrough(std::string_view ends) {
        const std::size_t start = m_at;
        for (; m_at < m_text.size(); ++m_at) {
            if (m_text[m_at] == '"')
                m_at = closingQuote(m_text, m_at);
            else if (ends.find(m_text[m_at]) != nowhere)
                return m_text.substr(start, ++m_at - start);
        }
        if (ends != "\n") throw Error("The PTX ends in the middle of a statement.");
        return m_text.substr(start);
    }

    void readFileName(std::string_view line) {
        const std::uint32_t number = takeNumber(line);
        if (const std::size_t open = line.find('"'); open != nowhere)
            m_module.files[number] = unescape(line.substr(open + 1, closingQuote(line, open) - open - 1));
    }

    void readInitialiser(std::string_view head, std::string_view values) {
        const std::size_t type = head.find(".b8 ");
        const std::size_t bracket = head.find('[', type);
        if (type == nowhere || bracket == nowhere) return;
        std::string& bytes = m_module.strings[trim(head.substr(type + 4, bracket - type - 4))];
        while (const std::uint32_t byte = takeNumber(values)) bytes += static_cast<char>(byte);
    }

    void readFunction(std::size_t start, std::string_view signature) {
        Function function;
        function.isEntry = signature.find(".entry") != nowhere;
        std::size_t at = signature.find(function.isEntry ? ".entry" : ".func");
        if (at == nowhere) throw Error("The PTX has a block outside any function.");
        at = signature.find_first_not_of(blanks, at + (function.isEntry ? 6 : 5));
        const auto closeOf = [&](std::size_t open) {
            const std::size_t close = signature.find(')', open);
            if (close == nowhere) throw Error("The PTX has an unfinished parameter list.");
            return close;
        };
        while (at != nowhere && !isNameCharacter(signature[at]))
            at = signature.find_first_not_of(" \t\r\n)", closeOf(at));
        if (at == nowhere) throw Error("The PTX has a function with no name.");
        function.head = signature.substr(0, at);
        const std::string_view rest = signature.substr(at);
        function.name = rest.substr(0, std::find_if_not(rest.begin(), rest.end(), isNameCharacter) - rest.begin());
        function.directives = trim(rest.substr(function.name.size()));
        if (function.directives.starts_with('(')) {
            const std::size_t open = function.directives.data() - signature.data();
            const std::size_t close = closeOf(open);
            function.parameters = trim(signature.substr(open + 1, close - open - 1));
            function.directives = trim(signature.substr(close + 1));
        }

        m_inlinedAt.clear();
        for (int depth = 1;;) {
            if (!skipBlanks()) throw Error("The PTX ends in the middle of a function.");
            Statement statement = readStatement();
            depth += (statement.kind == Statement::Kind::Open) - (statement.kind == Statement::Kind::Close);
            if (depth == 0) break;
            function.body.push_back(std::move(statement));
        }
        function.text = m_text.substr(start, m_at - start);
        m_module.functions.push_back(std::move(function));
    }

    Statement readStatement() {
        using Kind = Statement::Kind;
        const char first = m_text[m_at];
        if (first == '{' || first == '}') return {first == '{' ? Kind::Open : Kind::Close, m_text.substr(m_at++, 1)};
        if (ahead(".loc")) return readLoc();
        if (first == '.') return {Kind::Directive, takeThrough(";")};

        const std::string_view rest = m_text.substr(m_at);
        const std::size_t length = std::find_if_not(rest.begin(), rest.end(), isNameCharacter) - rest.begin();
        if (const std::size_t colon = rest.find_first_not_of(blanks, length); colon != nowhere && rest[colon] == ':')
            return {.kind = Kind::Label, .text = takeThrough(":"), .opcode = rest.substr(0, length)};

        Statement statement{.text = takeThrough(";")};
        std::string_view words = statement.text.substr(0, statement.text.size() - 1);
        const auto takeWord = [&](std::size_t from = 0) {
            const std::string_view word = words.substr(0, words.find_first_of(" \t\r\n({[", from));
            words = trim(words.substr(word.size()));
            return word;
        };
        if (first == '@') statement.guard = takeWord(words.find_first_not_of(beforePredicate));
        if (first == '@' && predicateOf(statement.guard).empty()) throw Error("The PTX has an '@' with no predicate.");
        statement.opcode = takeWord();
        statement.operands = splitOperands(words);
        return statement;
    }

    Statement readLoc() {
        constexpr std::size_t deepestInlining = 64;
        Statement loc{.kind = Statement::Kind::Loc, .text = trim(takeThrough("\n"))};
        loc.inlined = {locationIn(loc.text)};
        if (const std::size_t at = loc.text.find("inlined_at"); at != nowhere) {
            const Location caller = locationIn(loc.text.substr(at));
            const auto outer = m_inlinedAt.find(caller);
            if (outer == m_inlinedAt.end() || outer->second.size() >= deepestInlining)
                loc.inlined.push_back(caller);
            else
                loc.inlined.insert(loc.inlined.end(), outer->second.begin(), outer->second.end());
        }
        m_inlinedAt[loc.inlined.front()] = loc.inlined;
        return loc;
    }

    Module& m_module;
    std::string_view m_text;
    std::size_t m_at = 0;
    std::map<Location, std::vector<Location>> m_inlinedAt; ///< `inlined_at` names the latest .loc of that location.
};

} // namespace

bool Statement::is(std::string_view name) const {
    return kind == Kind::Instruction && opcode.starts_with(name) &&
           (opcode.size() == name.size() || opcode[name.size()] == '.');
}

std::string_view Statement::callee() const {
    if (!is("call")) return {};
    const auto name = std::find_if(operands.begin(), operands.end(), [](auto word) { return !word.starts_with('('); });
    return name == operands.end() ? std::string_view() : *name;
}

bool Statement::isDebugLabel() const {
    return kind == Kind::Label && !isJumpedTo && (opcode.starts_with("$L__func_") || opcode.starts_with("$L__tmp"));
}

Module parse(std::string text) {
    blankComments(text);
    Module module{.text = std::make_shared<const std::string>(std::move(text))};
    Parser(module).readModule();
    for (Function& function : module.functions) {
        std::set<std::string_view> targets;
        for (const Statement& statement : function.body)
            if (statement.is("bra")) targets.insert(statement.operands.begin(), statement.operands.end());
        for (Statement& statement : function.body)
            statement.isJumpedTo = statement.kind == Statement::Kind::Label && targets.contains(statement.opcode);
    }
    return module;
}

std::string_view predicateOf(std::string_view guard) {
    return guard.substr(std::min(guard.find_first_not_of(beforePredicate), guard.size()));
}

} // namespace warpsight::ptx
