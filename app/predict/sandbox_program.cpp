#include "predict/sandbox_program.h"

#include "trace/error.h"

#include <algorithm>
#include <map>

namespace warpsight {
namespace {

// The host's pace beside an H100. Depending on the host, launches follow each other every 3.5 to 6.5 µs in a plain
// program, and every 6 to 9 µs in a recording.
constexpr Nanos launchCallNs = 7000;
constexpr Nanos secondCallNs = 2000;    ///< What the second call adds, at the least.
constexpr Nanos coldCallNs = 3000;      ///< What a pause before the call adds, at the most.
constexpr Nanos launchLatencyNs = 2000; ///< The first call is slow to return, and its kernel has started by then.
constexpr Nanos waitCallNs = 2000;

SourceLine lineOfFirst(const Trace& trace, Call::Kind kind) {
    const auto call = std::ranges::find(trace.calls, kind, &Call::kind);
    return call == trace.calls.end() ? SourceLine{} : call->where;
}

} // namespace

Trace sandboxProgram(const Trace& recording, const std::vector<SandboxLaunch>& launches) {
    if (!isSandbox(recording.lesson) || recording.launches.empty())
        throw UsageError("Only the sandbox lesson takes launches after '--'.");
    const Launch& model = recording.launches.front();
    Trace program{.title = "sandbox",
                  .lesson = recording.lesson,
                  .devices = {recording.deviceOf(model)},
                  .sources = recording.sources,
                  .kernels = {recording.kernels[model.kernel]},
                  .streams = {Stream{}}};
    program.kernels.front().maxDynamicSharedBytes = 0; // The program asks for all that the GPU has.

    std::map<std::uint32_t, Index> numbered{{0, 0}};
    Nanos nowNs = 0;
    for (const SandboxLaunch& launch : launches) {
        const auto fresh = static_cast<Index>(program.streams.size());
        const Index stream = launch.stream ? numbered.emplace(*launch.stream, fresh).first->second : fresh;
        if (stream == fresh)
            program.streams.push_back(
                {launch.stream ? Stream::Kind::Blocking : Stream::Kind::NonBlocking, launch.priority});
        const bool isFirst = program.calls.empty();
        const Nanos issueNs = isFirst ? 0 : std::max(nowNs, program.calls.front().endNs + launch.atNs.value_or(0));
        nowNs = issueNs + launchCallNs +
                std::clamp(issueNs - nowNs, program.calls.size() == 1 ? secondCallNs : 0, coldCallNs);
        const Nanos startNs = isFirst ? nowNs : nowNs + launchLatencyNs;
        program.arguments.push_back(toString(launch));
        program.launches.push_back({.stream = stream,
                                    .call = static_cast<Index>(program.calls.size()),
                                    .where = model.where,
                                    .shape = launch.shape(),
                                    .startNs = startNs,
                                    .endNs = startNs});
        program.calls.push_back({.name = "cudaLaunchKernel",
                                 .kind = Call::Kind::Launch,
                                 .startNs = issueNs,
                                 .endNs = nowNs,
                                 .where = model.where,
                                 .stream = stream});
    }
    const Nanos endNs = nowNs + launchLatencyNs + waitCallNs;
    program.calls.push_back({.name = "cudaDeviceSynchronize",
                             .kind = Call::Kind::DeviceWait,
                             .startNs = nowNs,
                             .endNs = endNs,
                             .where = lineOfFirst(recording, Call::Kind::DeviceWait)});
    program.runs = {{.endNs = endNs}};
    return program;
}

} // namespace warpsight
