#include "record/recorder.h"

#include "lesson/lesson.h"
#include "protocol/requests.h"
#include "record/assembler.h"
#include "trace/files.h"
#include "trace/sandbox.h"
#include "trace/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace warpsight {
namespace {

constexpr std::uint32_t maxRuns = 10'000;

struct Subject {
    std::string title;
    std::string lesson;
    std::string builtName; ///< Of a lesson that comes built.
    bool reentrant = false;
};

/// A bundled lesson does not change, so it is read once and not for each move of a slider.
LessonChoice lessonNamed(const std::string& name) {
    thread_local std::map<std::string, LessonChoice> bundled;
    if (const auto known = bundled.find(name); known != bundled.end()) return known->second;
    const auto choice = findLesson(name);
    if (!choice) throw UsageError(fmt::format("There is no lesson '{}'. `warpsight lessons` lists them.", name));
    if (choice->lesson.bundled) bundled[name] = *choice;
    return *choice;
}

Subject applyLesson(RecordRequest& request) {
    const LessonChoice choice = lessonNamed(request.lesson);
    const Lesson& lesson = choice.lesson;
    applyVariant(choice, request);
    if (isSandbox(lesson.name) && lesson.bundled && !request.arguments.empty()) {
        const std::vector<SandboxLaunch> launches = parseSandboxLaunches(request.arguments);
        request.arguments.clear();
        for (const SandboxLaunch& launch : launches) request.arguments.push_back(toString(launch));
    }

    const std::string name = choice.name();
    const bool choosesBuild = request.nvccFlags == asWrittenFlag || request.nvccFlags == optimisedFlag;
    const std::string built = lesson.name + (wantsAsWritten(choice, request) ? "-as-written" : "");
    if (lesson.bundled && (request.nvccFlags.empty() || (choosesBuild && isBuiltLesson(built))))
        return {name, name, built, lesson.reentrant};
    askForSource(choice, request);
    completeFiles(request);
    return {name, name, "", lesson.reentrant};
}

Subject subjectOf(RecordRequest& request) {
    if (request.runs > maxRuns) throw UsageError(fmt::format("A trace holds at most {} runs.", formatCount(maxRuns)));
    if (!(request.timeoutSeconds > 0)) throw UsageError("The timeout must be a number of seconds above 0.");
    if (!request.blocks.empty() && !request.detail) request.detail = Detail::Lines;
    if (!request.blocks.empty() && request.detail != Detail::Lines)
        throw UsageError("--blocks chooses the blocks for --detail lines, and no other detail takes it.");
    if (!request.lesson.empty()) return applyLesson(request);
    if (!request.files.empty()) return {std::filesystem::path(request.files.front().path).filename()};
    if (request.command.empty()) throw UsageError("Name a lesson, a program or a command to record.");
    if (!request.edits.empty() || request.detail)
        throw UsageError("A command is recorded as it is: it takes no launch edits or detail.");
    return {std::filesystem::path(request.command.front()).filename()};
}

bool mentions(const Manifest& manifest, std::string_view word) {
    return std::any_of(manifest.sources.begin(), manifest.sources.end(),
                       [&](const SourceFile& source) { return source.text.find(word) != std::string::npos; });
}

void noteLosses(const raw::Usage& usage, Trace& trace) {
    if (usage.lostCalls > 0)
        trace.losses.push_back(
            fmt::format("{} left out: a trace holds {}, of which {} that do no GPU work.",
                        formatCount(usage.lostCalls, "CUDA call") + (usage.lostCalls == 1 ? " was" : " were"),
                        formatCount(raw::maxCalls), formatCount(raw::maxMinorCalls)));
    if (usage.lostActivities > 0)
        trace.losses.push_back(fmt::format("{} of kernels, copies or NVTX ranges were lost: a trace holds {} of each.",
                                           formatCount(usage.lostActivities, "record"),
                                           formatCount(raw::maxActivities)));
    if (usage.prints > raw::PrintBuffer::capacity)
        trace.losses.push_back(fmt::format("Only the first {} calls of printf on the device are tied to their threads.",
                                           formatCount(raw::PrintBuffer::capacity)));
}

void checkEditsUsed(const RecordRequest& request, const raw::Usage& usage, Trace& trace) {
    for (std::size_t i = 0; i < request.edits.size(); ++i) {
        if (usage.editsUsed >> i & 1) continue;
        std::set<std::string> sites;
        for (const Launch& launch : trace.launches)
            if (sites.size() < 8) sites.insert(fmt::format("{}#{}", trace.kernels[launch.kernel].name, launch.site));
        std::string launched;
        for (const std::string& site : sites) launched += (launched.empty() ? "" : ", ") + site;
        const std::string complaint = fmt::format("The edit {} matches no launch. The program launched {}.",
                                                  request.edits[i], launched.empty() ? "nothing" : launched);
        // A program that was cut short may not have come to it, and its trace tells why.
        const Run& run = trace.runs.back();
        if (run.ending == Run::Ending::Exited && run.deviceFault.empty()) throw Error(complaint);
        trace.losses.push_back(complaint);
    }
}

void checkBlocksFound(const RunOrders& orders, const Trace& trace) {
    std::uint64_t largest = 0;
    for (const Launch& launch : trace.launches)
        if (launch.hasTimes()) largest = std::max(largest, launch.shape.grid.count());
    if (orders.detail == Detail::Lines && !orders.blocks.empty() && largest > 0 &&
        orders.blocks.front().first >= largest)
        throw UsageError(fmt::format("No launch has a block {}: the largest grid has {}, numbered from 0.",
                                     orders.blocks.front().first, formatCount(largest, "block")));
}

/// The collector never spoke, so the program did not get as far as its own code.
void checkStarted(const RawRun& raw) {
    if (!raw.all<raw::BeginRecord>().empty() || !raw.all<raw::ProblemRecord>().empty()) return;
    if (const std::string advice = collectorAdvice(); !advice.empty()) throw Error(advice);
    std::string words;
    for (const auto& text : raw.all<raw::OutputRecord>()) words += text.tail.substr(0, 500);
    throw Error("The program ended before it could be recorded. " + words);
}

} // namespace

const Toolkit& Recorder::toolkit() {
    if (!m_toolkit || !m_toolkit->advice.empty()) m_toolkit = findToolkit();
    return *m_toolkit;
}

Hello Recorder::hello() {
    m_gpus = findGpus();
    const std::string advice = m_gpus.visible.empty() ? m_gpus.advice : collectorAdvice();
    if (!advice.empty()) return {.advice = advice};
    return {m_gpus.visible.front().device, toolkit().advice.empty(), toolkit().advice};
}

void Recorder::load(const RecordRequest& request, const std::string& builtName, const Surroundings& surroundings,
                    const std::stop_token& stop) {
    if (!builtName.empty() && m_program.executable == libraryDir() / "lessons" / builtName) return;
    bool compiled = false;
    Program program;
    if (!builtName.empty())
        program = builtLesson(builtName);
    else if (!request.files.empty())
        program = buildProgram(request, toolkit(), m_gpus.visible, stop, [&] {
            compiled = true;
            surroundings.onProgress("Compiling");
        });
    if (compiled || program.executable != m_program.executable) {
        m_symbols = {};
        m_runner.reset();
    }
    m_program = std::move(program);
}

Recording Recorder::record(RecordRequest request, const Surroundings& surroundings, const std::stop_token& stop) {
    const Subject subject = subjectOf(request);
    RunOrders orders{.arguments = request.arguments,
                     .detail = request.detail,
                     .blocks = parseBlockList(request.blocks),
                     .timeoutSeconds = request.timeoutSeconds,
                     .stop = stop,
                     .onOutput = surroundings.onOutput};
    for (const std::string& edit : request.edits) orders.edits.push_back(parseLaunchEdit(edit));
    if (m_gpus.visible.empty()) m_gpus = findGpus();
    if (m_gpus.visible.empty()) throw Error(m_gpus.advice);
    load(request, subject.builtName, surroundings, stop);

    const bool isBuilt = !m_program.executable.empty();
    Invocation cold{isBuilt ? std::vector<std::string>{m_program.executable} : request.command, surroundings.directory,
                    request.input, surroundings.inputDescriptor, isBuilt ? raw::Mode::Cold : raw::Mode::Injected};
    Invocation warm = cold;
    cold.words.insert(cold.words.end(), request.arguments.begin(), request.arguments.end());
    if (!subject.reentrant) warm = cold;
    warm.mode = subject.reentrant ? raw::Mode::Reentrant : raw::Mode::Standby;
    // A standby has made its context before `main`, too early for a program that sets up CUDA's environment or forks.
    if (mentions(m_program.manifest, "fork")) cold.mode = raw::Mode::Forking;
    const bool mayBeWarm = cold.mode == raw::Mode::Cold && !mentions(m_program.manifest, "setenv") &&
                           !mentions(m_program.manifest, "putenv");
    m_standby = request.warm && mayBeWarm ? std::optional(warm) : std::nullopt;

    const std::uint32_t runs = std::max(request.runs, 1U);
    const bool reenters = mayBeWarm && subject.reentrant && (runs > 1 || request.warm);
    const off_t inputStart = lseek(surroundings.inputDescriptor, 0, SEEK_CUR);
    TraceAssembler assembler(m_program.manifest, m_gpus.visible);
    Trace& trace = assembler.trace();
    raw::Usage usage{};
    for (std::uint32_t run = 0; run < runs; ++run) {
        surroundings.onProgress(runs > 1 ? fmt::format("Run {} of {}", run + 1, runs) : "Running");
        if (inputStart >= 0) lseek(surroundings.inputDescriptor, inputStart, SEEK_SET);
        if (!(request.warm || reenters) || !m_runner || m_runner->invocation() != warm || !m_runner->isReady()) {
            m_runner.reset();
            m_runner = std::make_unique<Runner>(reenters ? warm : cold);
        }
        const std::string_view log = m_runner->run(orders, m_program, m_symbols, usage);
        surroundings.onLog(log, m_program.manifest);
        const RawRun raw(log);
        checkStarted(raw);
        assembler.addRun(raw);
        if (stop.stop_requested() || trace.runs.back().ending == Run::Ending::TimedOut) break;
    }

    trace.title = subject.title;
    trace.lesson = subject.lesson;
    trace.arguments = request.arguments;
    trace.edits = request.edits;
    noteLosses(usage, trace);
    checkEditsUsed(request, usage, trace);
    checkBlocksFound(orders, trace);
    return {std::move(trace), m_program.warnings};
}

void Recorder::getReady() {
    if (m_runner && m_runner->invocation() == m_standby && m_runner->isReady()) return m_runner->clearLog();
    m_runner.reset();
    if (m_standby) m_runner = std::make_unique<Runner>(*m_standby);
}

} // namespace warpsight
