#include "instrument/build.h"

#include "instrument/assemble_twins.h"
#include "instrument/launch_sites.h"
#include "instrument/run_plan.h"
#include "raw/hooks.h"
#include "trace/files.h"
#include "trace/words.h"

#include <fmt/core.h>

#include <algorithm>
#include <mutex>
#include <sstream>
#include <utility>

namespace warpsight {
namespace {

namespace fs = std::filesystem;

fs::path folderOf(const BuildRequest& request) {
    return request.sources.front().parent_path();
}

std::vector<std::string> dryRunCommand(const BuildRequest& request) {
    std::vector<std::string> words = {request.nvcc, "--dryrun", "-o", request.output};
    for (const fs::path& source : request.sources) {
        const std::string name = source.lexically_relative(folderOf(request));
        words.push_back(name.starts_with('-') ? "./" + name : name);
    }
    words.insert(words.end(), request.flags.begin(), request.flags.end());
    const NvccStep given{.words = words};
    // Line tables change no code. The linker of -rdc would drop the twins, which no host code names.
    if (!given.has("-G") && !given.has("--device-debug")) words.emplace_back("-lineinfo");
    // Under DWARF 5, addr2line names the wrong file for inline functions.
    words.insert(words.end(), {"-Xcompiler", given.has("-g") ? "-gdwarf-4" : "-gdwarf-4,-g1"});
    words.insert(words.end(), {"-Xnvlink", "--ignore-host-info"});
    return words;
}

void dropLines(std::string& text, const std::function<bool(const std::string&)>& isUnwanted) {
    std::istringstream lines(std::exchange(text, {}));
    for (std::string line; std::getline(lines, line);)
        if (!isUnwanted(line)) text += line + "\n";
}

class Replay {
public:
    Replay(const BuildRequest& request, NvccPlan plan, std::stop_token stop)
        : m_request(request), m_plan(std::move(plan)), m_stop(std::move(stop)) {
        for (const auto* files : {&request.sources, &request.headers})
            for (const fs::path& file : *files) {
                if (file.extension() == ".o" || file.extension() == ".a" || file.extension() == ".so") continue;
                m_manifest.paths.push_back(file.lexically_normal());
                m_manifest.sources.push_back({file.lexically_relative(folderOf(request)), plainText(readFile(file))});
            }
    }

    BuildResult run() {
        m_result.warnings = runPlan(m_plan, [this](const NvccStep& step) { return perform(step); });
        writeFile(manifestPath(m_request.output), encodeManifest(m_manifest));
        return m_result;
    }

private:
    Captured execute(std::vector<std::string> words) const {
        words.insert(words.begin(), "env"); // Finds the tool on the plan's PATH.
        return capture({.words = std::move(words), .environment = m_plan.environment, .directory = folderOf(m_request)},
                       m_stop);
    }

    Captured perform(const NvccStep& step) {
        if (step.tool() == "ptxas" && !step.endingIn(".ptx").empty()) return assemble(step);
        const bool links = step.has("-Wl,--start-group") && !m_request.collector.empty();
        Captured result = execute(links ? withCollector(step.words) : step.words);
        if (links)
            dropLines(result.output, [](const std::string& line) {
                return line.find("libcuda.so.1, needed by") != std::string::npos;
            });
        if (!result.status.succeeded()) return result;

        if (step.has("-E")) {
            noteIncluded(readFile(step.after("-o")));
        } else if (step.tool() == "cudafe++" && !m_request.collector.empty()) {
            const fs::path hostCode = step.after("--gen_c_file_name");
            const auto isOwn = [&](std::string_view file) {
                return m_manifest.lineAt(folderOf(m_request) / file, 1).known();
            };
            writeFile(hostCode, m_sites.mark(readFile(hostCode), isOwn));
        } else if (step.tool() == "cicc" && step.after("-o").ends_with(".ptx")) {
            addTwins(step.after("-o"), step.has("-olto"));
        }
        return result;
    }

    void noteIncluded(std::string_view preprocessed) {
        const std::lock_guard lock(m_mutex);
        constexpr std::string_view entersFile = "\n# 1 \"";
        for (std::size_t at = 0; (at = preprocessed.find(entersFile, at)) != std::string_view::npos;) {
            at += entersFile.size();
            m_result.included.insert(folderOf(m_request) / preprocessed.substr(at, preprocessed.find('"', at) - at));
        }
    }

    void addTwins(const std::string& ptxFile, bool optimisedAtLink) {
        using raw::Twin;
        if (optimisedAtLink) return;
        std::vector<Twin> twins = {Twin::Threads, Twin::Warps, Twin::Warps1D};
        if (m_request.lines) twins.push_back(Twin::Lines);
        const auto writer = m_writers.insert_or_assign(ptxFile, TwinWriter(readFile(ptxFile), twins, m_manifest)).first;
        // Where only PTX is embedded, the driver assembles this.
        writeFile(ptxFile, writer->second.write());
    }

    Captured assemble(const NvccStep& step) {
        const std::string ptxFile = step.endingIn(".ptx");
        const auto writer = m_writers.find(ptxFile);
        if (writer == m_writers.end()) return execute(step.words);
        std::vector<std::string> verbose = step.words;
        verbose.emplace_back("-v");
        const auto ptxas = [&](const std::string& ptx) {
            writeFile(ptxFile, ptx);
            return execute(verbose);
        };
        const bool isPartial = step.has("--compile-only") || step.has("-ewp");
        AssembledTwins result = assembleTwins(writer->second, ptxas, isPartial ? Linking::Later : Linking::None);
        for (const auto& [kernel, reason] : result.dropped) m_manifest.kernels[kernel].noTwins = reason;

        const bool askedForFigures = step.has("-v") || step.has("--verbose");
        bool isOfTwin = false;
        dropLines(result.last.output, [&](const std::string& line) {
            const bool isFigure = line.starts_with("ptxas info") || line.starts_with(' ');
            const bool namesTwin = line.find(raw::twinMarker) != std::string::npos;
            // A function's figures follow the lines that name it.
            if (line.find("Compiling entry") != std::string::npos || line.find("properties for") != std::string::npos)
                isOfTwin = namesTwin;
            return namesTwin || (isFigure && (isOfTwin || !askedForFigures));
        });
        return result.last;
    }

    std::vector<std::string> withCollector(std::vector<std::string> link) const {
        // The collector needs the driver, which the machine that builds may lack.
        std::vector<std::string> added = {m_request.collector / "libwarpsight-wrappers.a",
                                          m_request.collector / "libwarpsight-collect.so",
                                          "-Wl,--allow-shlib-undefined"};
        for (const std::string_view call : raw::wrappedCalls) added.push_back(fmt::format("-Wl,--wrap={}", call));
        link.insert(std::find(link.begin(), link.end(), "-Wl,--end-group"), added.begin(), added.end());
        return link;
    }

    const BuildRequest& m_request;
    NvccPlan m_plan;
    std::stop_token m_stop;
    Manifest m_manifest;
    LaunchSites m_sites;
    std::map<std::string, TwinWriter> m_writers; ///< By PTX file.
    std::mutex m_mutex;                          ///< Guards the list of included files.
    BuildResult m_result;
};

} // namespace

fs::path manifestPath(const fs::path& program) {
    return fs::path(program) += ".manifest";
}

BuildResult buildInstrumented(const BuildRequest& request, const std::stop_token& stop) {
    const TemporaryDir work;
    const std::string scratch = "TMPDIR=" + work.path().string();
    const Captured dryRun =
        capture({.words = dryRunCommand(request), .environment = {scratch}, .directory = folderOf(request)}, stop);
    if (!dryRun.status.succeeded()) {
        const std::size_t lastStep = dryRun.output.rfind("#$ ");
        throw BuildError(
            dryRun.output.substr(lastStep == std::string::npos ? 0 : dryRun.output.find('\n', lastStep) + 1));
    }

    NvccPlan plan = parseNvccPlan(dryRun.output);
    plan.environment.push_back(scratch);
    return Replay(request, std::move(plan), stop).run();
}

} // namespace warpsight
