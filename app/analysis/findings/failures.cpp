// Launches and runs that did not end as their author meant.
#include "analysis/findings/checks.h"

#include "analysis/waits/work.h"
#include "trace/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <csignal>

namespace warpsight {
namespace {

constexpr auto failure = Finding::Severity::Failure;

struct FaultKind {
    std::string_view error;
    const char* title;
    const char* deed;
    const char* advice;
};

constexpr const char* sanitizerAdvice = "compute-sanitizer names the thread and the line.";
constexpr std::array faultKinds{
    FaultKind{"cudaErrorIllegalAddress", "A kernel used an illegal address", "used an illegal address",
              "Check its indices against the arrays' sizes, and that its pointers came from cudaMalloc; "},
    FaultKind{"cudaErrorMisalignedAddress", "A kernel used a misaligned address", "used a misaligned address",
              "Check its pointer casts: an address must be a multiple of its type's size; "},
    FaultKind{"cudaErrorAssert", "An assert failed in a kernel", "failed an assert",
              "The program's output names the condition, block and thread; "},
    FaultKind{"cudaErrorLaunchTimeout", "The watchdog ended a kernel", "ran longer than the display's watchdog allows",
              "Split it into shorter launches, or use a GPU with no display. If it should be short, "},
    FaultKind{"", "A kernel faulted", "faulted", "Look for a trap, a stack overflow or a stray pointer; "}};

std::string signalPhrase(int signal) {
    switch (signal) {
    case SIGABRT: return "called abort(), as a failed assert or an uncaught exception does (SIGABRT)";
    case SIGSEGV: return "used memory that is not its own (SIGSEGV)";
    case SIGFPE: return "divided an integer by zero (SIGFPE)";
    default: return fmt::format("was ended by signal {}", signal);
    }
}

void checkRejected(const TraceIndex& index, Index id, FindingList& list) {
    const Trace& trace = index.trace();
    const Launch& launch = trace.launches[id];
    const Kernel& kernel = trace.kernels[launch.kernel];
    Finding* finding = list.add({"rejected-launch", failure, launch.where, kernel.name});
    if (!finding) return;
    const auto why = whyIllegal(trace.deviceOf(launch), kernel, launch.shape);
    const std::string error = launch.call == none ? "" : trace.calls[launch.call].error;
    finding->title = "CUDA refused a launch";
    finding->message = fmt::format("{} never ran{}{}.", launchLabel(trace, id), why ? ": " + *why : "",
                                   error.empty() ? "" : fmt::format(" ({})", error));
    finding->advice = fmt::format("{}, and call cudaGetLastError() after each launch: a refusal is otherwise silent.",
                                  why ? "Change the numbers between the chevrons"
                                      : "Its shape is within the limits, so check its stream, its attributes and "
                                        "the GPU that it was compiled for");
    pointAtLaunch(*finding, index, id);
}

/// The checks on how one run ended.
class EndingCheck {
public:
    EndingCheck(const TraceIndex& index, Index run, FindingList& list)
        : m_index(index), m_trace(index.trace()), m_id(run), m_run(m_trace.runs[run]), m_list(list) {}

    void deviceFault() {
        const Index launch = firstWith(Launch::Status::Faulted);
        Finding* finding = add("device-fault", launch);
        if (!finding) return;
        const FaultKind& kind =
            *std::ranges::find(faultKinds.begin(), faultKinds.end() - 1, m_run.deviceFault, &FaultKind::error);
        finding->title = kind.title;
        finding->message = fmt::format("{} {}{}.", launch == none ? "Work on the GPU" : phrase(launch), kind.deed,
                                       m_run.deviceFault.empty() ? "" : fmt::format(" ({})", m_run.deviceFault));
        if (m_run.faultCall == none) {
            finding->message += " No call returned the error, so the program never heard of it.";
        } else {
            const Call& call = m_trace.calls[m_run.faultCall];
            finding->message +=
                fmt::format(" A launch returns at once, so the error surfaced later, in {}.", callPhrase(call));
            finding->span = finding->span.united(spanOf(call));
        }
        finding->advice = std::string(kind.advice) + sanitizerAdvice;
    }

    void timeout() {
        const Index launch = firstWith(Launch::Status::Unfinished);
        Finding* finding = add("timeout", launch);
        if (!finding) return;
        const bool timedOut = m_run.ending == Run::Ending::TimedOut;
        finding->title = timedOut ? "The program did not finish in time" : "The program was stopped";
        finding->message = fmt::format("The program was stopped after {}", formatDuration(m_run.endNs - m_run.startNs));
        if (launch == none) {
            finding->message += " with no kernel seen running" + lastCallClause(*finding) + ".";
            finding->advice = "Look for a host loop that never ends, or a read from stdin. If it only needs longer, "
                              "raise --timeout.";
            return;
        }
        finding->message += fmt::format(" with {} still running.", phrase(launch));
        finding->advice =
            describeBlocks(launch, finding->message)
                ? "A resident block keeps its place until it ends, so it must never wait for a block that "
                  "has not started: launch no more than fit at once, or split the kernel in two. "
                : "Look for a loop that never ends, or a barrier that some threads never reach. ";
        finding->advice += "If it only needs longer, raise --timeout.";
    }

    void hostCrash() {
        const Index call = lastCall();
        const SourceLine where = call == none ? SourceLine{} : m_trace.calls[call].where;
        Finding* finding = m_list.add({"host-crash", failure, where});
        if (!finding) return;
        finding->title = "The program crashed on the host";
        finding->span = instant(m_run.endNs - 1);
        finding->message = fmt::format("The program {}{}. What had finished by then is kept.", signalPhrase(m_run.code),
                                       lastCallClause(*finding));
        finding->advice = m_run.code == SIGSEGV
                              ? "Host code cannot follow a pointer from cudaMalloc: copy the data back first. "
                                "Otherwise check the host's indices, or run it under gdb."
                              : "Read the end of the program's output, or run it under gdb.";
    }

    void missingSync(std::uint64_t rescuedLines, Index printer) {
        Index launch = printer;
        for (const Index id : launchesOfRun(m_trace, m_id))
            if (printer == none && m_trace.launches[id].hasTimes()) launch = id;
        Finding* finding = add("missing-sync", launch);
        if (!finding) return;
        finding->title = "The program did not wait for the GPU";
        finding->message =
            fmt::format("The program exited without waiting for {}.", launch == none ? "its GPU work" : phrase(launch));
        finding->message += rescuedLines == 0 ? " Nothing makes sure that the work ends, or reports its errors."
                                              : fmt::format(" A plain run loses its output ({}); it is shown here only "
                                                            "because the recorder waited.",
                                                            formatCount(rescuedLines, "line"));
        finding->advice = "Call cudaDeviceSynchronize() before the program ends.";
    }

    Index firstWith(Launch::Status status) const {
        for (const Index id : launchesOfRun(m_trace, m_id))
            if (m_trace.launches[id].status == status) return id;
        return none;
    }

private:
    std::string phrase(Index launch) const { return launchLabel(m_trace, launch); }

    Finding* add(std::string_view id, Index launch) {
        Finding* finding = m_list.add({id, failure, launch == none ? SourceLine{} : m_trace.launches[launch].where});
        if (finding) finding->span = instant(m_run.endNs - 1);
        if (finding && launch != none) pointAtLaunch(*finding, m_index, launch);
        return finding;
    }

    Index lastCall() const {
        auto call = std::ranges::upper_bound(m_trace.calls, m_run.endNs, {}, &Call::startNs);
        while (call != m_trace.calls.begin() && (--call)->run >= m_id)
            if (call->run == m_id && call->kind != Call::Kind::Collector) return call - m_trace.calls.begin();
        return none;
    }

    /// Also makes that call the evidence.
    std::string lastCallClause(Finding& finding) const {
        const Index id = lastCall();
        if (id == none) return "; no CUDA call had been recorded";
        const Call& call = m_trace.calls[id];
        finding.where = call.where;
        finding.evidence = callSubject(m_index, id);
        finding.span = finding.span.united(spanOf(call));
        return "; its last recorded CUDA call was " + callPhrase(call);
    }

    /// Says who was resident and who waited. True if blocks were kept out by blocks that never left.
    bool describeBlocks(Index id, std::string& message) const {
        const Launch& launch = m_trace.launches[id];
        const std::uint64_t entered = m_index.blocks(id).tree().all().count;
        const std::uint64_t blocks = launch.shape.grid.count();
        if (entered == 0) {
            message += " It left no entry marks, so which of its blocks had started is unknown.";
            return false;
        }
        const Device& device = m_trace.deviceOf(launch);
        const std::uint64_t wave = occupancyOf(device, m_trace.kernels[launch.kernel], launch.shape).blocksPerWave;
        message += entered == blocks
                       ? fmt::format(" Every block had started ({}).", formatCount(blocks))
                       : fmt::format(" {} had started, and {} can be resident at once; {} still waited for room.",
                                     formatCount(entered, "block"), formatCount(wave), formatCount(blocks - entered));
        return entered < blocks;
    }

    const TraceIndex& m_index;
    const Trace& m_trace;
    Index m_id;
    const Run& m_run;
    FindingList& m_list;
};

} // namespace

void checkFailures(const TraceIndex& index, FindingList& list) {
    const Trace& trace = index.trace();
    for (Index id = 0; id < trace.launches.size(); ++id)
        if (trace.launches[id].status == Launch::Status::Rejected) checkRejected(index, id, list);

    std::vector<std::pair<std::uint64_t, Index>> rescued(trace.runs.size(), {0, none});
    for (const OutputLine& line : trace.output) {
        if (!line.rescued) continue;
        ++rescued[line.run].first;
        if (line.launch != none) rescued[line.run].second = line.launch;
    }
    for (Index id = 0; id < trace.runs.size(); ++id) {
        const Run& run = trace.runs[id];
        EndingCheck check(index, id, list);
        if (!run.deviceFault.empty() || check.firstWith(Launch::Status::Faulted) != none) check.deviceFault();
        if (run.ending == Run::Ending::TimedOut || run.ending == Run::Ending::Stopped) check.timeout();
        if (run.ending == Run::Ending::Crashed) check.hostCrash();
        if (run.leftUnwaited) check.missingSync(rescued[id].first, rescued[id].second);
    }
}

} // namespace warpsight
