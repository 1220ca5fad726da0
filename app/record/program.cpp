#include "record/program.h"

#include "instrument/build.h"
#include "instrument/process.h"
#include "protocol/requests.h"
#include "trace/files.h"
#include "trace/words.h"

#include <fmt/core.h>

#include <algorithm>
#include <fcntl.h>
#include <sstream>
#include <sys/file.h>

namespace warpsight {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t buildsKept = 40;

/// A line that changes when the file does.
std::string stateOf(const fs::path& file) {
    std::error_code missing;
    return fmt::format("{} {} {}\n", fs::file_size(file, missing),
                       fs::last_write_time(file, missing).time_since_epoch().count(), file.string());
}

bool areUnchanged(const std::string& states) {
    std::istringstream lines(states);
    for (std::string line; std::getline(lines, line);)
        if (stateOf(line.substr(line.find(' ', line.find(' ') + 1) + 1)) != line + "\n") return false;
    return true;
}

std::vector<std::string> flagsFor(const RecordRequest& request, const Toolkit& toolkit, const std::vector<Gpu>& gpus) {
    std::vector<std::string> flags = absoluteFlags(request.nvccFlags);
    // From CUDA 12.8, ptxas can share the twins out among the cores. It makes the same code.
    if (toolkit.release >= "12.8" && request.nvccFlags.find("split-compile") == std::string::npos)
        flags.emplace_back("-Xptxas=--split-compile=0");
    const auto namesGpu = [](const std::string& flag) {
        return flag.starts_with("-arch") || flag.starts_with("-gencode") || flag.starts_with("--gpu-architecture") ||
               flag.starts_with("--generate-code");
    };
    if (std::any_of(flags.begin(), flags.end(), namesGpu)) return flags;
    std::set<int> capabilities;
    for (const Gpu& gpu : gpus) capabilities.insert(gpu.device.computeMajor * 10 + gpu.device.computeMinor);
    for (const int capability : capabilities)
        flags.push_back(fmt::format("-gencode=arch=compute_{0},code=sm_{0}", capability));
    return flags;
}

/// All that the build depends on, but for the files that the compiler finds for itself.
std::string recipeOf(const RecordRequest& request, const Toolkit& toolkit, const std::vector<std::string>& flags) {
    std::string recipe = stateOf(toolkit.nvcc) + stateOf(installDir() / "bin/warpsight") +
                         stateOf(libraryDir() / "libwarpsight-wrappers.a");
    recipe += request.detail == Detail::Lines ? "lines\n" : "";
    for (const char* name : {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "NVCC_CCBIN", "CPATH"})
        recipe += fmt::format("{}\n", std::getenv(name) ? std::getenv(name) : "");
    for (const std::string& flag : flags) {
        recipe += flag.starts_with('/') ? stateOf(flag) : flag + "\n";
        std::error_code missing;
        if (flag.starts_with("-L"))
            for (const auto& library : fs::directory_iterator(flag.substr(2), missing))
                if (library.path().extension() == ".a") recipe += stateOf(library);
    }
    for (const ProgramFile& file : request.files)
        recipe += fmt::format("{} {} {}\n{}", file.compiled, file.bytes.size(), file.path, file.bytes);
    return recipe;
}

void pruneBuilds(const fs::path& builds) {
    std::vector<std::pair<fs::file_time_type, fs::path>> entries;
    std::error_code gone;
    for (const auto& entry : fs::directory_iterator(builds, gone))
        entries.emplace_back(entry.last_write_time(gone), entry);
    std::sort(entries.begin(), entries.end(), std::greater());
    for (std::size_t i = buildsKept; i < entries.size(); ++i) fs::remove_all(entries[i].second, gone);
}

/// Compiles a copy of the files, laid out as they are on the user's disk, into `into`.
void compile(const RecordRequest& request, BuildRequest build, const fs::path& into, const std::stop_token& stop) {
    const TemporaryDir stage(fs::canonical(fs::temp_directory_path()));
    const auto staged = [&](const fs::path& path) {
        return stage.path() / ("/" / path).lexically_normal().relative_path();
    };
    const auto unstaged = [&](std::string text) {
        for (std::size_t at = 0; (at = text.find(stage.path().string(), at)) != std::string::npos;)
            text.erase(at, stage.path().string().size());
        return text;
    };
    for (const ProgramFile& file : request.files) {
        fs::create_directories(staged(file.path).parent_path());
        writeFile(staged(file.path), file.bytes);
        (file.compiled ? build.sources : build.headers).push_back(staged(file.path));
    }
    // The copies come first. The real folders follow, for an #include that only the preprocessor can work out.
    std::vector<std::string> copies;
    for (const std::string& flag : build.flags)
        if (flag.starts_with("-I")) copies.push_back("-I" + staged(flag.substr(2)).string());
    build.flags.insert(build.flags.begin(), copies.begin(), copies.end());
    const fs::path folder = fs::path(request.files.front().path).parent_path();
    // nvcc would cut this at a comma.
    if (folder.string().find(',') == std::string::npos)
        build.flags.insert(build.flags.end(), {"-Xcompiler", "-iquote," + shellQuoted(folder.string())});

    try {
        const BuildResult result = buildInstrumented(build, stop);
        std::string states;
        for (const std::string& file : result.included)
            if (!file.starts_with(stage.path().string())) states += stateOf(file);
        writeFile(into / "included", states);
        writeFile(into / "warnings", unstaged(result.warnings));
    } catch (const BuildError& error) {
        const std::string output = unstaged(error.what());
        throw CompileError("The program does not compile.\n" + output.substr(0, output.find_last_not_of('\n') + 1),
                           parseDiagnostics(output, folder));
    }
}

Program loadProgram(const fs::path& executable) {
    return {executable, decodeManifest(readFile(manifestPath(executable)))};
}

} // namespace

bool isBuiltLesson(const std::string& name) {
    return fs::exists(libraryDir() / "lessons" / name);
}

Program builtLesson(const std::string& name) {
    const fs::path executable = libraryDir() / "lessons" / name;
    if (!isBuiltLesson(name))
        throw Error(fmt::format("The lesson {} was not built into this copy of Warpsight.", name));
    return loadProgram(executable);
}

Program buildProgram(const RecordRequest& request, const Toolkit& toolkit, const std::vector<Gpu>& gpus,
                     const std::stop_token& stop, const std::function<void()>& onCompile) {
    if (!toolkit.advice.empty()) throw Error(toolkit.advice);
    if (request.files.empty() || !request.files.front().compiled)
        throw UsageError("There is no source file to compile.");
    const std::vector<std::string> flags = flagsFor(request, toolkit, gpus);
    const std::string recipe = recipeOf(request, toolkit, flags);
    const fs::path builds = cacheDir() / "builds";
    const fs::path entry = builds / fmt::format("{:016x}", std::hash<std::string>()(recipe));
    const fs::path first = request.files.front().path;

    const auto isCurrent = [&] {
        return fs::exists(entry / "recipe") && readFile(entry / "recipe") == recipe &&
               areUnchanged(readFile(entry / "included"));
    };
    if (!isCurrent()) {
        onCompile();
        const TemporaryDir fresh(builds);
        compile(request,
                {.nvcc = toolkit.nvcc,
                 .flags = flags,
                 .output = fresh.path() / "program",
                 .collector = libraryDir(),
                 .lines = request.detail == Detail::Lines},
                fresh.path(), stop);
        writeFile(fresh.path() / "recipe", recipe);
        // Another recorder may have just made the same build, and be running it.
        const Descriptor lock(open(builds.c_str(), O_RDONLY | O_CLOEXEC));
        flock(lock.number(), LOCK_EX);
        if (!isCurrent()) {
            fs::remove_all(entry);
            fs::rename(fresh.path(), entry);
        }
        pruneBuilds(builds);
    }
    fs::last_write_time(entry, fs::file_time_type::clock::now());
    Program program = loadProgram(entry / "program");
    program.compilerOutput = readFile(entry / "warnings");
    program.warnings = parseDiagnostics(program.compilerOutput, first.parent_path());
    return program;
}

} // namespace warpsight
