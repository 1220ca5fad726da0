#include "cli/recording.h"

#include "analysis/findings/findings.h"
#include "analysis/labels.h"
#include "cli/report.h"
#include "cli/trace_output.h"
#include "lesson/lesson.h"
#include "protocol/requests.h"
#include "record/remote.h"
#include "trace/files.h"
#include "trace/text.h"
#include "trace/warp_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <csignal>
#include <future>
#include <sstream>
#include <thread>

namespace warpsight {
namespace {

namespace fs = std::filesystem;

/// Ctrl-C stops the program and keeps what there is, as a timeout does.
std::stop_token stopOnSignals() {
    sigset_t signals;
    sigemptyset(&signals);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) sigaddset(&signals, signal);
    pthread_sigmask(SIG_BLOCK, &signals, nullptr);
    const std::stop_source source;
    std::thread([signals, stop = source]() mutable {
        int signal = 0;
        sigwait(&signals, &signal);
        stop.request_stop();
    }).detach();
    return source.get_token();
}

void chooseSubject(const std::vector<std::string>& inputs, RecordRequest& request) {
    if (inputs.size() == 1 && !fs::is_regular_file(inputs.front()) && findLesson(inputs.front())) {
        request.lesson = inputs.front();
        return;
    }
    std::vector<ProgramFile> sources;
    for (const std::string& input : inputs) {
        if (!fs::exists(input) && !fs::path(input).has_extension())
            throw Error(fmt::format("There is no lesson or file '{}'. `warpsight lessons` lists the lessons.", input));
        sources.push_back({input, readFile(input)});
    }
    request.files = programFiles(std::move(sources), request.nvccFlags);
}

std::string summaryOf(const Trace& trace, const std::string& output) {
    std::uint64_t warps = 0;
    for (const Launch& launch : trace.launches) warps += warpsRecorded(launch);
    const std::string launches =
        formatCount(trace.launches.size()) + (trace.launches.size() == 1 ? " launch" : " launches");
    return fmt::format("Wrote {}: {}{} and {}, measured on {}. The program {}.\n", output,
                       trace.runs.size() > 1 ? formatCount(trace.runs.size(), "run") + ", " : "", launches,
                       formatCount(warps, "warp"), trace.devices.front().name, endingLabel(decisiveRun(trace)));
}

} // namespace

void recordToFile(RecordOptions options) {
    RecordRequest& request = options.request;
    if (request.command.empty()) chooseSubject(options.inputs, request);
    std::vector<fs::path> sources;
    for (const ProgramFile& file : request.files) sources.emplace_back(file.path);
    checkTraceOutput(options.output, sources);

    // A reader such as `head` may leave early; the trace is still wanted.
    std::signal(SIGPIPE, SIG_IGN);
    const std::stop_token stop = stopOnSignals();
    const Surroundings surroundings{.inputDescriptor = STDIN_FILENO,
                                    .onOutput = [](std::string_view bytes, bool isError) {
                                        writeAll(isError ? STDERR_FILENO : STDOUT_FILENO, bytes);
                                    }};
    Recorder recorder;
    Recording recording = options.via.empty() ? recorder.record(request, surroundings, stop)
                                              : recordVia(options.via, request, surroundings, stop);
    const TracePtr trace = std::make_shared<const Trace>(std::move(recording.trace));
    auto index = std::async(std::launch::async, [&] { return std::make_unique<TraceIndex>(trace); });
    saveTrace(*trace, options.output);

    std::ostringstream words;
    for (const Diagnostic& warning : recording.warnings)
        words << fmt::format("{}:{}: warning: {}\n", fs::proximate(warning.path).string(), warning.line,
                             warning.message);
    writeFailures(*index.get(), words);
    writeAll(STDERR_FILENO, words.str() + summaryOf(*trace, options.output));
}

} // namespace warpsight
