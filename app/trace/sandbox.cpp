#include "trace/sandbox.h"

#include "trace/error.h"
#include "trace/scanner.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace warpsight {
namespace {

constexpr std::string_view sandboxKeys = "blocks, threads, shared, us, stream, priority and at";

Nanos takeMicroseconds(Scanner& scanner, std::string_view key) {
    const double ns = scanner.takeReal(key) * 1000;
    if (ns < 0 || ns > SandboxLaunch::longestNs)
        scanner.fail(fmt::format("{} must be from 0 to {} microseconds", key, SandboxLaunch::longestNs / 1000));
    return std::llround(ns);
}

int takePriority(Scanner& scanner) {
    const double value = scanner.takeReal("priority");
    if (value != std::floor(value) || std::abs(value) > 1000)
        scanner.fail("priority must be a small whole number, such as 0 or -5");
    return static_cast<int>(value);
}

} // namespace

SandboxLaunch parseSandboxLaunch(std::string_view text) {
    Scanner scanner(text, "sandbox launch");
    SandboxLaunch launch;
    std::vector<std::string> given;
    do {
        const std::string key = scanner.takeWord();
        if (key.empty() && !given.empty() && scanner.digitComesNext())
            scanner.fail("a comma ends a setting; write numbers as 2.5 and 1024");
        if (key.empty()) scanner.failExpecting(fmt::format("one of {}", sandboxKeys));
        if (std::ranges::count(given, key) > 0) scanner.fail(fmt::format("{} is given twice", key));
        given.push_back(key);
        if (!scanner.take("=")) scanner.failExpecting(fmt::format("'=' after {}", key));
        if (key == "blocks")
            launch.blocks = scanner.takeAmount(key);
        else if (key == "threads")
            launch.threads = scanner.takeAmount(key);
        else if (key == "shared")
            launch.sharedBytes = scanner.takeAmount(key);
        else if (key == "us")
            launch.holdNs = takeMicroseconds(scanner, key);
        else if (key == "stream")
            launch.stream = scanner.takeAmount(key);
        else if (key == "priority")
            launch.priority = takePriority(scanner);
        else if (key == "at")
            launch.atNs = takeMicroseconds(scanner, key);
        else
            scanner.fail(fmt::format("'{}' is not one of {}", key, sandboxKeys));
    } while (scanner.take(",") && !scanner.atEnd());
    if (!scanner.atEnd()) scanner.failExpecting("a comma");
    return launch;
}

std::vector<SandboxLaunch> parseSandboxLaunches(const std::vector<std::string>& arguments) {
    if (arguments.empty()) return {{400, 1024, 0, 300'000}, {100, 256, 0, 300'000}};
    // A shell splits `blocks=400, threads=1024` and `blocks = 400` at their spaces.
    const auto isJoint = [](char c) { return c == ',' || c == '='; };
    std::vector<std::string> texts;
    for (const std::string& word : arguments) {
        const bool goesOn = !texts.empty() && !texts.back().empty() && !word.empty() &&
                            (isJoint(texts.back().back()) || isJoint(word.front()));
        (goesOn ? texts.back() : texts.emplace_back()) += word;
    }
    std::vector<SandboxLaunch> launches(texts.size());
    std::ranges::transform(texts, launches.begin(), parseSandboxLaunch);
    // `blocks=400 threads=1024` would be two launches, each mostly of defaults.
    std::set<std::string> loneKeys;
    for (const std::string& text : texts)
        if (std::ranges::count(text, '=') == 1) loneKeys.insert(Scanner(text, {}).takeWord());
    if (texts.size() > 1 && loneKeys.size() == texts.size())
        throw UsageError(
            fmt::format("Join one launch's settings with commas, as '{}'. For several launches, give each its blocks.",
                        fmt::join(texts, ",")));
    return launches;
}

std::string toString(const SandboxLaunch& launch) {
    const auto microseconds = [](Nanos ns) { return fmt::format("{:.11g}", static_cast<double>(ns) / 1000); };
    std::string text = fmt::format("blocks={},threads={}", launch.blocks, launch.threads);
    if (launch.sharedBytes != 0) text += fmt::format(",shared={}", launch.sharedBytes);
    text += ",us=" + microseconds(launch.holdNs);
    if (launch.stream) text += fmt::format(",stream={}", *launch.stream);
    if (launch.priority != 0) text += fmt::format(",priority={}", launch.priority);
    if (launch.atNs) text += ",at=" + microseconds(*launch.atNs);
    return text;
}

bool isSandbox(std::string_view lesson) {
    return lesson == "sandbox" || lesson.starts_with("sandbox/");
}

} // namespace warpsight
