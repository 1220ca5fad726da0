#include "trace/scanner.h"

#include "trace/error.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>

namespace warpsight {
namespace {

char asciiLower(char c) {
    return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}

bool isAsciiDigit(char c) {
    return c >= '0' && c <= '9';
}

/// Text pasted from a page or a file brings no-break spaces and byte order marks with it.
std::string_view withoutLeadingSpaces(std::string_view text) {
    constexpr std::array<std::string_view, 6> spaces{" ", "\t", "\r", "\n", "\xC2\xA0", "\xEF\xBB\xBF"};
    for (std::size_t before = 0; before != text.size();) {
        before = text.size();
        for (const std::string_view space : spaces)
            if (text.starts_with(space)) text.remove_prefix(space.size());
    }
    return text;
}

} // namespace

Scanner::Scanner(std::string_view text, std::string_view subject) : m_text(text), m_rest(text), m_subject(subject) {}

void Scanner::skipSpaces() {
    m_rest = withoutLeadingSpaces(m_rest);
}

bool Scanner::take(std::string_view token) {
    std::string_view rest = m_rest;
    for (const char c : token) {
        rest = withoutLeadingSpaces(rest);
        if (rest.empty() || asciiLower(rest.front()) != c) return false;
        rest.remove_prefix(1);
    }
    m_rest = rest;
    return true;
}

bool Scanner::comesNext(std::string_view token) const {
    return Scanner(*this).take(token);
}

bool Scanner::digitComesNext() {
    return !atEnd() && isAsciiDigit(m_rest[0]);
}

bool Scanner::atEnd() {
    skipSpaces();
    return m_rest.empty();
}

std::string_view Scanner::takeUntil(std::initializer_list<std::string_view> tokens) {
    skipSpaces();
    const char* const first = m_rest.data();
    const char* last = first;
    while (!atEnd() && std::ranges::none_of(tokens, [&](std::string_view token) { return comesNext(token); })) {
        m_rest.remove_prefix(1);
        last = m_rest.data();
    }
    return {first, last};
}

std::string Scanner::takeWord() {
    skipSpaces();
    std::string word;
    for (; !m_rest.empty() && asciiLower(m_rest[0]) >= 'a' && asciiLower(m_rest[0]) <= 'z'; m_rest.remove_prefix(1))
        word += asciiLower(m_rest[0]);
    return word;
}

std::uint64_t Scanner::takeWhole(std::string_view what) {
    skipSpaces();
    if (m_rest.starts_with('-')) fail(fmt::format("{} cannot be negative", what));
    const int base = m_rest.starts_with("0x") || m_rest.starts_with("0X") ? 16 : 10;
    std::uint64_t value = 0;
    const char* const last = m_rest.data() + m_rest.size();
    const auto [end, error] = std::from_chars(m_rest.data() + (base == 16 ? 2 : 0), last, value, base);
    if (error == std::errc::result_out_of_range) fail(fmt::format("{} is too large", what));
    if (error != std::errc{}) failExpecting(fmt::format("a number for {}", what));
    m_rest = {end, last};
    if (m_rest.starts_with('.')) fail(fmt::format("{} must be a whole number", what));
    return value;
}

std::uint32_t Scanner::takeAmount(std::string_view what) {
    const auto checked = [&](std::uint64_t value) {
        if (value > std::numeric_limits<std::uint32_t>::max()) fail(fmt::format("{} is too large for 32 bits", what));
        return value;
    };
    const auto takeFactor = [&] {
        skipSpaces();
        // C++ would read 024 as octal, and whoever typed 1,024 meant neither.
        if (m_rest.size() > 1 && m_rest[0] == '0' && isAsciiDigit(m_rest[1]))
            fail(fmt::format("{} begins with 0; write numbers without separators, as in 1024", what));
        const std::uint64_t factor = checked(takeWhole(what));
        m_rest.remove_prefix(std::min(m_rest.find_first_not_of("uUlL"), m_rest.size()));
        return factor;
    };
    const auto takeProduct = [&] {
        std::uint64_t product = takeFactor();
        for (bool times = false; (times = take("*")) || take("/");) {
            const std::uint64_t factor = takeFactor();
            if (!times && factor == 0) fail(fmt::format("{} divides by 0", what));
            product = times ? checked(product * factor) : product / factor;
        }
        return product;
    };
    std::uint64_t value = takeProduct();
    if (take("<<")) value = checked(value << std::min<std::uint64_t>(takeProduct(), 32));
    if (comesNext("+") || comesNext("-") || comesNext("%") || comesNext("e"))
        fail(fmt::format("{} may use only whole numbers with *, / and <<; work it out first", what));
    return static_cast<std::uint32_t>(value);
}

double Scanner::takeReal(std::string_view what) {
    const bool negative = take("\xE2\x88\x92"); // The minus sign of typeset text.
    if (!negative) take("+");
    skipSpaces();
    double value = 0;
    const char* const last = m_rest.data() + m_rest.size();
    const auto [end, error] = std::from_chars(m_rest.data(), last, value);
    if (error != std::errc{} || !std::isfinite(value)) failExpecting(fmt::format("a number for {}", what));
    m_rest = {end, last};
    return negative ? -value : value;
}

void Scanner::fail(std::string_view cause) const {
    throw UsageError(fmt::format("{} '{}': {}", m_subject, m_text, cause));
}

void Scanner::failExpecting(std::string_view what) const {
    const std::string_view rest = withoutLeadingSpaces(m_rest);
    fail(rest.empty() ? fmt::format("expected {} at the end", what) : fmt::format("expected {} at '{}'", what, rest));
}

} // namespace warpsight
