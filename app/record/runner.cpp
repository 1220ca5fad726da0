#include "record/runner.h"

#include "record/raw_run.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <fcntl.h>
#include <sys/mman.h>

namespace warpsight {
namespace {

using raw::Mode;
using Clock = std::chrono::steady_clock;

constexpr long pollMs = 2;
constexpr long rescueMs = 2000;
constexpr std::size_t maxPolls = 100'000;
/// A program that is this far ahead of whoever reads its output is paused.
constexpr std::uint64_t backlogBytes = 32 << 20;

std::int64_t wallClockNs() {
    return std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
}

void copyUsage(const raw::Usage& from, raw::Usage& to) {
    std::memcpy(static_cast<void*>(&to), &from, sizeof to);
}

} // namespace

Runner::Runner(Invocation invocation) : m_invocation(std::move(invocation)), m_logFile(Descriptor::inMemory()) {
    void* mapped = ftruncate(m_logFile.number(), sizeof(raw::Log)) == 0
                       ? mmap(nullptr, sizeof(raw::Log), PROT_READ | PROT_WRITE, MAP_SHARED, m_logFile.number(), 0)
                       : MAP_FAILED;
    if (mapped == MAP_FAILED)
        throw Error(fmt::format("Cannot map memory for the recording: {}.", std::strerror(errno)));
    m_log = static_cast<raw::Log*>(mapped);
    m_log->header.mode = m_invocation.mode;
    if (m_invocation.mode == Mode::Standby || m_invocation.mode == Mode::Reentrant) start();
}

Runner::~Runner() {
    m_process.reset();
    munmap(m_log, sizeof(raw::Log));
}

void Runner::start() {
    std::vector<std::string> environment = {
        fmt::format("{}=/proc/{}/fd/{}", raw::logVariable, getpid(), m_logFile.number())};
    const char* libraries = std::getenv("LD_LIBRARY_PATH");
    if (m_invocation.mode == Mode::Injected)
        environment.push_back("CUDA_INJECTION64_PATH=" + (libraryDir() / "libwarpsight-collect.so").string());
    else
        environment.push_back(fmt::format("LD_LIBRARY_PATH={}{}{}", libraryDir().string(), libraries ? ":" : "",
                                          libraries ? libraries : ""));
    m_input = Descriptor::inMemory(m_invocation.input);
    m_process.emplace(
        Command{.words = m_invocation.words,
                .environment = environment,
                .directory = m_invocation.directory,
                .input = m_invocation.inputDescriptor < 0 ? m_input.number() : m_invocation.inputDescriptor,
                .output = m_output[0].descriptor(),
                .errors = m_output[1].descriptor()});
}

bool Runner::isReady() const {
    return (!m_used || m_log->header.willPark) && !(m_process && m_process->poll());
}

std::int64_t Runner::nowNs() const {
    return wallClockNs() + m_log->header.clockOffset;
}

void Runner::clearLog() {
    if (m_log->header.parked.count == 0) return;
    // The first pages are kept, since a slider's next run will fill them again.
    constexpr std::size_t keptBytes = 8 << 20;
    const std::size_t used = m_log->written().size();
    std::memset(m_log->records.data(), 0, std::min(used, keptBytes));
    if (used > keptBytes)
        fallocate(m_logFile.number(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE,
                  offsetof(raw::Log, records) + keptBytes, used - keptBytes);
    m_log->header.cursor = 0;
    for (OutputTap& tap : m_output) tap.clear();
    m_polls.clear();
}

void Runner::give(const RunOrders& orders) {
    raw::Orders& given = m_log->header.orders;
    if (orders.edits.size() > given.edits.size())
        throw UsageError(fmt::format("At most {} launch edits can apply.", given.edits.size()));
    given.warpsOnly = orders.detail == Detail::Warps;
    given.alwaysThreads = orders.detail == Detail::Threads;
    given.lines = orders.detail == Detail::Lines;
    given.blockRangeCount = orders.blocks.size();
    std::ranges::copy(orders.blocks, given.blocks.begin());
    given.editCount = 0;
    for (const LaunchEdit& edit : orders.edits) {
        raw::EditEntry& entry = given.edits[given.editCount++];
        entry = {{},
                 edit.site,
                 edit.grid,
                 edit.block,
                 edit.sharedBytes ? static_cast<std::int64_t>(std::min<std::uint64_t>(*edit.sharedBytes, INT64_MAX))
                                  : -1};
        edit.kernel.copy(entry.kernel.data(), entry.kernel.size() - 1);
    }
    std::string arguments;
    for (const std::string& argument : orders.arguments)
        arguments.append(argument.c_str(), std::strlen(argument.c_str()) + 1);
    if (arguments.size() > given.arguments.size()) throw UsageError("The program's arguments are too long.");
    arguments.copy(given.arguments.data(), arguments.size());
    given.argumentCount = orders.arguments.size();
    m_log->header.rescuedFrom = m_log->header.rescuedTo = UINT64_MAX;
    m_log->header.willPark = false;
}

void Runner::takeOutput(const RunOrders& orders, bool isLast) {
    const std::array<std::uint64_t, 2> written = {m_output[0].written(), m_output[1].written()};
    const std::uint64_t backlog = written[0] + written[1] - m_output[0].taken() - m_output[1].taken();
    if (backlog == 0) return;
    if (m_polls.size() < maxPolls || isLast)
        m_polls.push_back({.timeNs = wallClockNs(), .bytes = written, .polled = true});

    const bool pause = backlog > backlogBytes && !isLast;
    if (pause) kill(-m_process->id(), SIGSTOP);
    // What only the collector's wait at exit brought out stays off the terminal, as it would in a plain run.
    const std::uint64_t hiddenFrom = m_log->header.rescuedFrom;
    const std::uint64_t hiddenTo = m_log->header.rescuedTo;
    m_output[0].take(written[0], [&](std::uint64_t offset, std::string_view bytes) {
        const auto within = [&](std::uint64_t at) { return std::clamp(at, offset, offset + bytes.size()) - offset; };
        for (const std::string_view part :
             {bytes.substr(0, within(hiddenFrom)), bytes.substr(within(std::max(hiddenFrom, hiddenTo)))})
            if (!part.empty()) orders.onOutput(part, false);
    });
    m_output[1].take(written[1], [&](std::uint64_t, std::string_view bytes) { orders.onOutput(bytes, true); });
    if (pause) kill(-m_process->id(), SIGCONT);
}

raw::EndRecord Runner::watch(const RunOrders& orders, std::uint32_t runsEnded) {
    raw::Header& header = m_log->header;
    const auto deadline = Clock::now() + std::chrono::duration<double>(orders.timeoutSeconds);
    for (;;) {
        // Once the program's own code has ended, only the driver's slow shutdown is left.
        if (header.runEnded.waitPast(runsEnded, pollMs)) return {nowNs(), Run::Ending::Exited, header.exitCode};
        if (const auto status = m_process->poll())
            return {nowNs(), status->signalled ? Run::Ending::Crashed : Run::Ending::Exited, status->code};
        takeOutput(orders, false);
        if (orders.stop.stop_requested() || Clock::now() > deadline) break;
    }
    const raw::EndRecord end{nowNs(), orders.stop.stop_requested() ? Run::Ending::Stopped : Run::Ending::TimedOut, 0};
    const std::uint32_t rescues = header.rescued.count;
    header.rescueWanted.raise();
    if (header.rescuers > 0) header.rescued.waitPast(rescues, rescueMs);
    m_process->kill();
    m_process->wait();
    header.willPark = false;
    return end;
}

void Runner::complete(const raw::EndRecord& end, const Program& program, Symbols& symbols) {
    const RawRun logged(m_log->written());
    // A process that was killed while it appended leaves a gap, which would hide what is added now.
    m_log->header.cursor = logged.readBytes();
    for (const auto& launch : logged.all<raw::LaunchRecord>())
        raw::keepMarks(*m_log, *reinterpret_cast<raw::LaunchRecord*>(&m_log->records[launch.at]), launch.process);

    std::set<std::uint32_t> addresses;
    for (const auto& call : logged.all<raw::CallRecord>())
        for (const std::uint32_t frame : framesOf(call)) addresses.insert(frame);
    for (const auto& [address, line] : symbols.linesOf(program, addresses))
        m_log->append(raw::SymbolRecord{address, line}, {}, 0);

    for (raw::OutputMarkRecord poll : m_polls) {
        poll.timeNs += m_log->header.clockOffset;
        m_log->append(poll, {}, 0);
    }
    for (std::uint32_t channel = 0; channel < m_output.size(); ++channel) {
        const OutputTap& tap = m_output[channel];
        m_log->append(raw::OutputRecord{channel, 0, tap.taken()}, tap.head(), 0);
        if (!tap.tail().empty())
            m_log->append(raw::OutputRecord{channel, tap.taken() - tap.tail().size(), tap.taken()}, tap.tail(), 0);
    }
    m_log->append(end, {}, 0);
}

std::string_view Runner::run(const RunOrders& orders, const Program& program, Symbols& symbols, raw::Usage& usage) {
    raw::Header& header = m_log->header;
    while (m_process && !header.parked.waitPast(0, pollMs) && !m_process->poll())
        if (orders.stop.stop_requested()) throw Error("Stopped.");
    clearLog();
    give(orders);
    header.orders.kernelCount =
        std::ranges::count_if(program.manifest.kernels, [](const auto& kernel) { return kernel.second.where.known(); });
    copyUsage(usage, header.usage);
    m_used = true;

    const std::int64_t startedNs = wallClockNs();
    const std::uint32_t runsEnded = header.runEnded.count;
    if (m_process)
        header.go.raise();
    else
        start();
    const raw::EndRecord end = watch(orders, runsEnded);
    if (!header.willPark) m_process->kill();
    takeOutput(orders, true);

    if (m_invocation.mode == Mode::Injected) m_log->append(raw::BeginRecord{startedNs + header.clockOffset}, {}, 0);
    complete(end, program, symbols);
    copyUsage(header.usage, usage);
    return m_log->written();
}

} // namespace warpsight
