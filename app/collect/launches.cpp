// The hooks around a launch: apply edits, choose a twin and give it room.
#include "collect/launches.h"

#include "collect/calls.h"
#include "collect/contexts.h"
#include "collect/shared_log.h"
#include "trace/launch_edit.h"

#include <algorithm>
#include <utility>

namespace warpsight::collect {
namespace {

using raw::Skip;
using raw::Twin;

/// Each entry mark crosses the bus, which only launches of a few waves can afford.
constexpr std::uint64_t markedWaves = 3;
constexpr std::uint64_t maxMarkedBlocks = 8192;
/// Templates bring many kernels that never run.
constexpr std::uint64_t mostKernelsAwaited = 6;

struct Site {
    const char* name = nullptr; ///< As written before the chevrons; null if the launch has none.
    std::uint32_t number = 0;
    Frames frames;
};

struct LaunchInProgress {
    Site site;
    raw::LaunchRecord* record = nullptr;
    Context* context = nullptr;
    raw::ProbeArguments probe;
    std::array<void*, 4097> arguments; ///< Parameters take 4 KiB at most, on all but the newest GPUs.
};
thread_local LaunchInProgress thisLaunch;

/// A launch delivers what earlier kernels printed.
std::atomic<bool> mayHavePrinted = false;

struct KernelHistory {
    std::uint32_t launches = 0; ///< With the one in progress.
    std::vector<decltype(Frames::addresses)> unnamedSites;

    bool isEarly() const { return launches <= raw::earlyLaunches; }
};

struct RunState {
    std::vector<LaunchEdit> edits;
    std::map<std::string, KernelHistory> kernels;
    std::uint32_t serial = 0;
};

/// Guarded by the contexts' mutex, and never destroyed.
RunState& runState() {
    static auto* state = new RunState;
    return *state;
}

/// Chevrons after the kernel's own name were numbered in the source. Other launches are numbered as they first run.
std::uint32_t siteNumber(const Site& site, const LoadedKernel& kernel, KernelHistory& history) {
    if (site.name && LaunchEdit{.kernel = site.name}.matches(kernel.name(), 1)) return site.number;
    auto& known = history.unnamedSites;
    const std::size_t position = std::find(known.begin(), known.end(), site.frames.addresses) - known.begin();
    if (position == known.size()) known.push_back(site.frames.addresses);
    return position + 1;
}

Shape edited(const Shape& asked, const LoadedKernel& kernel, std::uint32_t site) {
    Shape shape = asked;
    for (std::size_t i = 0; i < runState().edits.size(); ++i) {
        if (!runState().edits[i].matches(kernel.name(), site)) continue;
        sharedLog()->header.usage.editsUsed |= std::uint64_t{1} << i;
        shape = runState().edits[i].applyTo(shape);
    }
    return shape;
}

/// How many records the trace may hold once this launch has its own. Repeats of a kernel leave room for the first
/// launches of those that have not run yet, which in a comparison of versions are as large.
std::uint64_t budgetFor(const Shape& shape, const KernelHistory& history) {
    if (history.launches == 1) return maxStamps;
    const std::uint64_t kernels = sharedLog()->header.orders.kernelCount;
    const std::uint64_t toCome =
        std::min(kernels - std::min<std::uint64_t>(runState().kernels.size(), kernels), mostKernelsAwaited);
    const std::uint64_t keptFree = std::min(toCome * std::min(shape.warpCount(), maxStamps), maxStamps);
    return std::min(maxStamps - keptFree, history.isEarly() ? maxStamps : raw::repeatStampBudget);
}

/// Chooses what to record, within the budget. Returns the twin to launch, if any.
CUfunction lendTwin(const raw::LaunchCall& call, LoadedKernel& kernel, const KernelHistory& history,
                    raw::LaunchRecord& launch) {
    const auto skip = [&](Skip reason) {
        launch.skip = reason;
        return nullptr;
    };
    if (!kernel.describe(launch)) return skip(Skip::Illegal);
    if (!kernel.has(Twin::Threads) || kernel.parameterCount() >= thisLaunch.arguments.size()) return skip(Skip::NoTwin);

    const Shape& shape = launch.shape;
    const raw::Orders& orders = sharedLog()->header.orders;
    raw::Usage& usage = sharedLog()->header.usage;
    const std::uint64_t budget = budgetFor(shape, history);
    if (shape.grid.count() > budget || usage.stamps + shape.warpCount() > budget) return skip(Skip::Budget);

    const CUdeviceptr paths =
        orders.lines && kernel.loadLines() ? thisLaunch.context->buffers.lendPaths(launch, history.isEarly()) : 0;
    const bool wantsThreads =
        !orders.warpsOnly && !paths && (shape.threadCount() <= raw::maxThreadsPerLaunch || orders.alwaysThreads);
    const bool threads = wantsThreads && usage.threadStamps + shape.threadCount() <= raw::threadStampBudget &&
                         usage.stamps + shape.warpCount() + shape.threadCount() <= budget;
    if (wantsThreads && !threads) launch.skip = Skip::ThreadBudget;
    const std::uint64_t mostWave = std::min<std::uint64_t>(64 / shape.warpsPerBlock(), 32) * thisLaunch.context->sms;
    const bool marked = shape.grid.count() <= std::min(markedWaves * mostWave, maxMarkedBlocks);
    const bool isFlat = shape.grid.count() == shape.grid.x && shape.block.count() == shape.block.x;
    launch.twin = threads                                          ? Twin::Threads
                  : isFlat && !marked && kernel.has(Twin::Warps1D) ? Twin::Warps1D
                                                                   : Twin::Warps;
    if (paths) launch.twin = Twin::Lines;

    CUfunction twin = kernel.prepare(launch.twin, launch);
    if (launch.twinBlocksPerSm < launch.blocksPerSm && (call.cooperative || launch.twinBlocksPerSm == 0))
        return skip(Skip::WouldNotFit);

    const auto probe = thisLaunch.context->buffers.lend(launch, marked ? shape.grid.count() : 0, kernel.prints());
    if (!probe) return skip(Skip::NoMemory);

    usage.stamps += shape.warpCount() + (threads ? shape.threadCount() : 0);
    usage.threadStamps += threads ? shape.threadCount() : 0;
    thisLaunch.probe = *probe;
    thisLaunch.probe.paths = paths;
    launch.hasTwin = true;
    return twin;
}

CUstream streamOf(const raw::LaunchCall& call) {
    return !call.stream && call.perThreadStream ? CU_STREAM_PER_THREAD : static_cast<CUstream>(call.stream);
}

bool isCapturing(const raw::LaunchCall& call) {
    CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
    cuStreamIsCapturing(streamOf(call), &status);
    return status != CU_STREAM_CAPTURE_STATUS_NONE;
}

/// Applies the edits and notes the launch. Returns the twin to launch, if any.
CUfunction prepareLaunch(raw::LaunchCall& call, const Site& site, raw::CallRecord* callRecord) {
    Contexts& contexts = Contexts::instance();
    const OwnCalls hidden;
    const std::lock_guard lock(contexts.mutex);
    Context* context = contexts.current(true);
    if (!context) {
        contexts.runtime->makeContext();
        context = contexts.current(true);
    }
    const std::size_t loadedBefore = context ? context->kernels.size() : 0;
    LoadedKernel* kernel = context ? contexts.kernelIn(*context, call.kernel, call.isHandle) : nullptr;
    if (!kernel) return nullptr;

    if (kernel->prints() || !kernel->has(Twin::Threads)) mayHavePrinted = true;
    KernelHistory& history = runState().kernels[kernel->mangledName()];
    const std::uint32_t number = siteNumber(site, *kernel, history);
    const Shape asked = std::exchange(call.shape, edited(call.shape, *kernel, number));
    if (!callRecord) return nullptr;
    if (isCapturing(call)) {
        callRecord->kind = Call::Kind::Other;
        return nullptr;
    }
    setStream(*callRecord, context->handle, static_cast<CUstream>(call.stream), call.perThreadStream);
    thisLaunch.context = context;
    thisLaunch.record = append(raw::LaunchRecord{.serial = runState().serial++,
                                                 .site = number,
                                                 .callAt = sharedLog()->offsetOf(callRecord),
                                                 .shape = call.shape,
                                                 .unedited = asked,
                                                 .firstMark = none,
                                                 .loaded = context->kernels.size() > loadedBefore,
                                                 .chevrons = site.name != nullptr},
                               kernel->mangledName());
    if (!thisLaunch.record) return nullptr;

    ++history.launches;
    CUfunction twin = lendTwin(call, *kernel, history, *thisLaunch.record);
    if (!twin) return nullptr;
    std::copy_n(call.arguments, kernel->parameterCount(), thisLaunch.arguments.begin());
    thisLaunch.arguments[kernel->parameterCount()] = &thisLaunch.probe;
    return twin;
}

/// The runtime launches only the kernels that host code names, so twins go through the driver.
bool launchThroughDriver(CUfunction twin, const raw::LaunchCall& call) {
    const auto& [grid, block, sharedBytes, cluster] = call.shape;
    const CUlaunchConfig config{grid.x,
                                grid.y,
                                grid.z,
                                block.x,
                                block.y,
                                block.z,
                                static_cast<unsigned>(sharedBytes),
                                streamOf(call),
                                static_cast<CUlaunchAttribute*>(call.attributes),
                                call.attributeCount};
    return cuLaunchKernelEx(&config, twin, thisLaunch.arguments.data(), nullptr) == CUDA_SUCCESS;
}

/// Sets up the current context, and the twins of `symbol` if there is one.
void setUpTwins(const void* symbol, std::optional<CUfunc_cache> cache) {
    if (!sharedLog()) return;
    Contexts& contexts = Contexts::instance();
    const OwnCalls hidden;
    const std::lock_guard lock(contexts.mutex);
    Context* context = contexts.current(true);
    if (LoadedKernel* kernel = context && symbol ? contexts.kernelIn(*context, symbol, false) : nullptr)
        kernel->refresh(cache);
}

} // namespace

void beginLaunches() {
    const std::lock_guard lock(Contexts::instance().mutex);
    runState() = {};
    mayHavePrinted = false;
    const raw::Orders& orders = sharedLog()->header.orders;
    for (std::uint32_t i = 0; i < orders.editCount; ++i) {
        const raw::EditEntry& entry = orders.edits[i];
        LaunchEdit& edit =
            runState().edits.emplace_back(LaunchEdit{entry.kernel.data(), entry.site, entry.grid, entry.block});
        if (entry.sharedBytes >= 0) edit.sharedBytes = entry.sharedBytes;
    }
}

} // namespace warpsight::collect

using namespace warpsight;
using namespace warpsight::collect;

void warpsightLaunchSite(const char* name, unsigned site, bool isOwn) {
    if (!sharedLog()) return;
    thisLaunch.site = {name, site, isOwn ? Frames{} : Frames::here()};
    if (isOwn) thisLaunch.site.frames.add(__builtin_return_address(0));
}

bool warpsightLaunchTwin(raw::LaunchCall* call) {
    if (!sharedLog()) return false;
    Site site = std::exchange(thisLaunch.site, {});
    if (!site.name) site.frames = Frames::here();
    const char* name = call->cooperative ? "cudaLaunchCooperativeKernel" : "cudaLaunchKernel";
    raw::CallRecord* record = openCall(name, Call::Kind::Launch, site.frames, !mayHavePrinted);
    CUfunction twin = prepareLaunch(*call, site, record);
    if (!twin) return false;
    if (launchThroughDriver(twin, *call)) return true;
    reopenCall(*record);
    thisLaunch.record->hasTwin = false;
    thisLaunch.record->skip = Skip::Refused;
    return false;
}

void warpsightAfterLaunch(int error) {
    if (!sharedLog()) return;
    closeOpenCall(error);
    raw::LaunchRecord* launch = std::exchange(thisLaunch.record, nullptr);
    if (!launch) return;
    launch->rejected = error != 0;
    const std::lock_guard lock(Contexts::instance().mutex);
    thisLaunch.context->buffers.issued(*launch, ++Contexts::instance().launchesIssued);
}

void warpsightPrepare(const void* symbol) {
    setUpTwins(symbol, std::nullopt);
}

void warpsightPreferCache(const void* symbol, int preference) {
    setUpTwins(symbol, static_cast<CUfunc_cache>(preference));
}
