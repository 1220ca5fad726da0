#include "protocol/requests.h"

#include "lesson/lesson.h"
#include "trace/files.h"
#include "trace/words.h"

#include <algorithm>
#include <set>
#include <sstream>

namespace warpsight {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> includeDirs(const std::string& nvccFlags) {
    std::vector<fs::path> dirs;
    for (const std::string& flag : absoluteFlags(nvccFlags))
        if (flag.starts_with("-I")) dirs.emplace_back(flag.substr(2));
    return dirs;
}

/// The name in an #include line, with its opening quote or bracket; empty for any other line.
std::string includedName(const std::string& line) {
    const std::size_t hash = line.find_first_not_of(" \t\xEF\xBB\xBF");
    if (hash == std::string::npos || line[hash] != '#') return {};
    const std::size_t word = line.find_first_not_of(" \t", hash + 1);
    if (word == std::string::npos || line.compare(word, 7, "include") != 0) return {};
    const std::size_t open = line.find_first_of("\"<", word);
    const std::size_t close = open == std::string::npos ? open : line.find_first_of("\">", open + 1);
    return close == std::string::npos ? "" : line.substr(open, close - open);
}

} // namespace

void applyVariant(const LessonChoice& choice, RecordRequest& request) {
    const Variant& variant = choice.variant;
    if (request.arguments.empty()) request.arguments = variant.arguments;
    // The window sends back the edits of the trace on show, the variant's among them.
    for (auto edit = variant.edits.rbegin(); edit != variant.edits.rend(); ++edit)
        if (std::find(request.edits.begin(), request.edits.end(), *edit) == request.edits.end())
            request.edits.insert(request.edits.begin(), *edit);
    if (request.runs == 0) request.runs = variant.runs;
    if (!request.detail && request.blocks.empty()) request.detail = variant.detail;
    if (request.blocks.empty() && request.detail == Detail::Lines) request.blocks = variant.blocks;
}

bool wantsAsWritten(const LessonChoice& choice, const RecordRequest& request) {
    return request.nvccFlags == asWrittenFlag || (request.nvccFlags != optimisedFlag && choice.variant.asWritten);
}

void askForSource(const LessonChoice& choice, RecordRequest& request) {
    if (wantsAsWritten(choice, request) && request.nvccFlags != asWrittenFlag)
        request.nvccFlags.append(request.nvccFlags.empty() ? "" : " ").append(asWrittenFlag);
    request.files = {{fs::absolute(choice.lesson.program).string(), readFile(choice.lesson.program)}};
    request.lesson.clear();
}

void completeFiles(RecordRequest& request) {
    request.files = programFiles(std::move(request.files), request.nvccFlags);
    request.nvccFlags = joinWords(absoluteFlags(request.nvccFlags));
}

std::vector<ProgramFile> programFiles(std::vector<ProgramFile> sources, const std::string& nvccFlags) {
    const std::vector<fs::path> flagDirs = includeDirs(nvccFlags);
    std::set<std::string> seen;
    for (ProgramFile& file : sources) {
        file.path = fs::absolute(file.path).lexically_normal().string();
        seen.insert(file.path);
    }
    for (std::size_t i = 0; i < sources.size(); ++i) {
        std::istringstream lines(sources[i].bytes);
        for (std::string line; std::getline(lines, line);) {
            const std::string name = includedName(line);
            if (name.size() < 2) continue;
            std::vector<fs::path> dirs = flagDirs;
            if (name[0] == '"') dirs.insert(dirs.begin(), fs::path(sources[i].path).parent_path());
            for (const fs::path& dir : dirs) {
                const fs::path header = (dir / name.substr(1)).lexically_normal();
                std::error_code unreadable;
                if (!fs::is_regular_file(header, unreadable)) continue;
                if (seen.insert(header.string()).second) sources.push_back({header.string(), readFile(header), false});
                break;
            }
        }
    }
    return sources;
}

std::vector<std::string> absoluteFlags(const std::string& nvccFlags) {
    const auto absolute = [](const std::string& path) { return fs::absolute(path).lexically_normal().string(); };
    std::vector<std::string> flags;
    const std::vector<std::string> words = splitWords(nvccFlags);
    for (std::size_t i = 0; i < words.size(); ++i) {
        std::string word = words[i] == "--include-path" ? "-I" : words[i] == "--library-path" ? "-L" : words[i];
        if ((word == "-I" || word == "-L") && i + 1 < words.size()) word += words[++i];
        std::error_code unreadable;
        if (word.size() > 2 && (word.starts_with("-I") || word.starts_with("-L")))
            word = word.substr(0, 2) + absolute(word.substr(2));
        else if (word.find('.') != std::string::npos && fs::exists(word, unreadable))
            word = absolute(word);
        flags.push_back(word);
    }
    return flags;
}

std::string remoteRecorderCommand(const std::string& via) {
    // A command that already names the recorder, because it is not on the other machine's PATH, is completed.
    const std::vector<std::string> words = splitWords(via);
    const bool named = !words.empty() && words.back().ends_with("/warpsight");
    return via + (named ? " serve" : " warpsight serve");
}

} // namespace warpsight
