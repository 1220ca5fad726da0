#include "lesson/sections.h"

#include <fmt/core.h>

#include <algorithm>
#include <locale>

namespace warpsight {
namespace {

constexpr std::string_view blanks = " \t";

std::string_view withoutBlanks(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    return text.substr(0, text.find_last_not_of(blanks) + 1);
}

bool isUtf8Text(std::string_view text) {
    const auto& utf8 = std::use_facet<std::codecvt<char32_t, char8_t, std::mbstate_t>>(std::locale::classic());
    const std::u8string bytes(text.begin(), text.end());
    std::mbstate_t state{};
    const int valid = utf8.length(state, bytes.data(), bytes.data() + bytes.size(), bytes.size());
    return static_cast<std::size_t>(valid) == bytes.size() && text.find('\0') == std::string_view::npos;
}

/// Removes the first line from `text`, whether it ends in LF, CRLF or CR.
std::string_view takeLine(std::string_view& text) {
    const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(line.size());
    if (text.starts_with('\r')) text.remove_prefix(1);
    if (text.starts_with('\n')) text.remove_prefix(1);
    return line;
}

} // namespace

LessonError::LessonError(const std::filesystem::path& file, std::uint32_t line, std::string_view message)
    : Error(fmt::format("{}:{}: {}", file.string(), line, message)) {}

std::string lowerCase(std::string_view text) {
    std::string lower(text);
    for (char& c : lower) c = std::tolower(c, std::locale::classic());
    return lower;
}

std::vector<Section> splitSections(std::string_view text, const std::filesystem::path& file) {
    constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";
    if (text.starts_with(byteOrderMark)) text.remove_prefix(byteOrderMark.size());

    std::vector<Section> sections{{.name = {.line = 1}}};
    std::size_t keyIndent = 0;
    for (std::uint32_t number = 1; !text.empty(); ++number) {
        const std::string_view whole = takeLine(text);
        if (!isUtf8Text(whole)) throw LessonError(file, number, "this is not UTF-8 text. Save the file as UTF-8.");
        if (whole.find('\x1b') != std::string_view::npos)
            throw LessonError(file, number, "this line holds a terminal's escape code.");
        const std::string_view line = withoutBlanks(whole);
        const std::size_t indent = whole.find_first_not_of(blanks);
        std::vector<Field>& fields = sections.back().fields;
        const bool continues = indent > keyIndent && !fields.empty();
        // A text may go on with "#pragma unroll".
        const bool isText = continues && line.size() > 1 && blanks.find(line[1]) == std::string_view::npos;
        if (line.empty() || (line.starts_with('#') && !isText)) continue;

        if (continues) {
            std::string& value = fields.back().value.text;
            value.append(value.empty() ? "" : " ").append(line);
        } else if (line.starts_with('[')) {
            if (!line.ends_with(']')) throw LessonError(file, number, "this heading has no closing ].");
            const std::string_view heading = withoutBlanks(line.substr(1, line.size() - 2));
            const std::string_view kind = heading.substr(0, heading.find_first_of(blanks));
            sections.push_back({lowerCase(kind), {std::string(withoutBlanks(heading.substr(kind.size()))), number}});
        } else if (const std::size_t colon = line.find(':'); colon != std::string_view::npos) {
            fields.push_back({lowerCase(withoutBlanks(line.substr(0, colon))),
                              {std::string(withoutBlanks(line.substr(colon + 1))), number}});
            keyIndent = indent;
        } else {
            throw LessonError(file, number, "expected \"key: value\". To continue the line above, indent this one.");
        }
    }
    return sections;
}

} // namespace warpsight
