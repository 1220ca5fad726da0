// Linked into the program with --wrap, beside the program's own runtime.
// It uses nothing of the C++ library, which the program may have from another compiler.
#include "raw/hooks.h"

#include <cuda_runtime_api.h>

// The linker fixes these names.
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming, bugprone-macro-parentheses)

using warpsight::raw::LaunchCall;
using LaunchFunction = cudaError_t(const void*, dim3, dim3, void**, size_t, cudaStream_t);
using ConfiguredLaunchFunction = cudaError_t(const cudaLaunchConfig_t*, const void*, void**);

extern "C" {
int __real_main(int, char**, char**);
cudaError_t __real_cudaFree(void*);
cudaError_t __real_cudaDeviceSynchronize();
cudaError_t __real_cudaDeviceReset();
LaunchFunction __real_cudaLaunchKernel, __real_cudaLaunchKernel_ptsz;
LaunchFunction __real_cudaLaunchCooperativeKernel, __real_cudaLaunchCooperativeKernel_ptsz;
ConfiguredLaunchFunction __real_cudaLaunchKernelExC, __real_cudaLaunchKernelExC_ptsz;
// Only some toolkits have these.
[[gnu::weak]] LaunchFunction __real___cudaLaunchKernel, __real___cudaLaunchKernel_ptsz;
}

namespace {

void makeContext() {
    __real_cudaFree(nullptr);
}

void* functionOf(const void* symbol) {
    const bool wasClean = cudaPeekAtLastError() == cudaSuccess;
    cudaFunction_t function = nullptr;
    if (cudaGetFuncBySymbol(&function, symbol) == cudaSuccess) return function;
    if (wasClean) cudaGetLastError();
    return nullptr;
}

bool clearError() {
    cudaGetLastError();
    return __real_cudaDeviceSynchronize() == cudaSuccess;
}

[[gnu::constructor(101)]] void start() {
    static const warpsight::raw::Runtime runtime{makeContext, functionOf, clearError};
    warpsightStart(&runtime);
}

warpsight::Shape shapeOf(dim3 grid, dim3 block, size_t sharedBytes) {
    return {{grid.x, grid.y, grid.z}, {block.x, block.y, block.z}, sharedBytes};
}

dim3 toDim3(warpsight::Dim3 extent) {
    return {extent.x, extent.y, extent.z};
}

cudaError_t launch(LaunchFunction* real, LaunchCall call) {
    cudaLaunchAttribute cooperative{.id = cudaLaunchAttributeCooperative};
    cooperative.val.cooperative = 1;
    call.attributes = &cooperative;
    call.attributeCount = call.cooperative ? 1 : 0;
    cudaError_t result = cudaSuccess;
    if (!warpsightLaunchTwin(&call))
        result = real(call.kernel, toDim3(call.shape.grid), toDim3(call.shape.block), call.arguments,
                      call.shape.sharedBytes, static_cast<cudaStream_t>(call.stream));
    warpsightAfterLaunch(result);
    return result;
}

cudaError_t launchConfigured(ConfiguredLaunchFunction* real, const cudaLaunchConfig_t* config, const void* kernel,
                             void** arguments, bool perThread) {
    if (!config) return real(config, kernel, arguments);
    LaunchCall call{kernel,    false,          shapeOf(config->gridDim, config->blockDim, config->dynamicSmemBytes),
                    arguments, config->stream, perThread};
    for (unsigned i = 0; i < config->numAttrs; ++i) {
        const cudaLaunchAttributeValue& value = config->attrs[i].val;
        if (config->attrs[i].id == cudaLaunchAttributeCooperative) call.cooperative = value.cooperative != 0;
        if (config->attrs[i].id == cudaLaunchAttributeClusterDimension)
            call.shape.cluster = {value.clusterDim.x, value.clusterDim.y, value.clusterDim.z};
    }
    call.attributes = config->attrs;
    call.attributeCount = config->numAttrs;
    const bool isLaunched = warpsightLaunchTwin(&call);
    cudaLaunchConfig_t edited = *config;
    edited.gridDim = toDim3(call.shape.grid);
    edited.blockDim = toDim3(call.shape.block);
    edited.dynamicSmemBytes = call.shape.sharedBytes;
    const cudaError_t result = isLaunched ? cudaSuccess : real(&edited, kernel, arguments);
    warpsightAfterLaunch(result);
    return result;
}

} // namespace

#define WRAP_LAUNCH(name, isHandle, perThread, cooperative)                                                            \
    cudaError_t __wrap_##name(const void* kernel, dim3 grid, dim3 block, void** arguments, size_t sharedBytes,         \
                              cudaStream_t stream) {                                                                   \
        return launch(__real_##name, {kernel, isHandle, shapeOf(grid, block, sharedBytes), arguments, stream,          \
                                      perThread, cooperative});                                                        \
    }

// A call that makes a context, or loads `symbol`, is followed by the collector's own set-up. Left until the first
// launch, that would hold up work which should overlap.
#define WRAP_SET_UP(name, parameters, arguments, symbol)                                                               \
    cudaError_t __real_##name parameters;                                                                              \
    cudaError_t __wrap_##name parameters {                                                                             \
        const cudaError_t result = __real_##name arguments;                                                            \
        if (result == cudaSuccess) warpsightPrepare(symbol);                                                           \
        return result;                                                                                                 \
    }

extern "C" {

int __wrap_main(int argc, char** argv, char** environment) {
    int code = 0;
    do {
        warpsightEnterMain(&argc, &argv);
        code = __real_main(argc, argv, environment);
    } while (warpsightLeaveMain(code));
    return code;
}

WRAP_LAUNCH(__cudaLaunchKernel, true, false, false)
WRAP_LAUNCH(__cudaLaunchKernel_ptsz, true, true, false)
WRAP_LAUNCH(cudaLaunchKernel, false, false, false)
WRAP_LAUNCH(cudaLaunchKernel_ptsz, false, true, false)
WRAP_LAUNCH(cudaLaunchCooperativeKernel, false, false, true)
WRAP_LAUNCH(cudaLaunchCooperativeKernel_ptsz, false, true, true)

cudaError_t __wrap_cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* kernel, void** arguments) {
    return launchConfigured(__real_cudaLaunchKernelExC, config, kernel, arguments, false);
}

cudaError_t __wrap_cudaLaunchKernelExC_ptsz(const cudaLaunchConfig_t* config, const void* kernel, void** arguments) {
    return launchConfigured(__real_cudaLaunchKernelExC_ptsz, config, kernel, arguments, true);
}

cudaError_t __real_cudaFuncSetCacheConfig(const void* kernel, cudaFuncCache preference);
cudaError_t __wrap_cudaFuncSetCacheConfig(const void* kernel, cudaFuncCache preference) {
    const cudaError_t result = __real_cudaFuncSetCacheConfig(kernel, preference);
    if (result == cudaSuccess) warpsightPreferCache(kernel, preference);
    return result;
}

cudaError_t __wrap_cudaDeviceSynchronize() {
    const std::uint64_t token = warpsightBeforeDeviceWait();
    const cudaError_t result = __real_cudaDeviceSynchronize();
    warpsightAfterDeviceWait(token, result);
    return result;
}

cudaError_t __wrap_cudaDeviceReset() {
    warpsightBeforeReset();
    return __real_cudaDeviceReset();
}

// clang-format off
WRAP_SET_UP(cudaFuncGetAttributes, (cudaFuncAttributes* out, const void* kernel), (out, kernel), kernel)
WRAP_SET_UP(cudaFuncSetAttribute, (const void* kernel, cudaFuncAttribute which, int value), (kernel, which, value), kernel)
WRAP_SET_UP(cudaOccupancyMaxActiveBlocksPerMultiprocessor, (int* out, const void* kernel, int threads, size_t shared),
            (out, kernel, threads, shared), kernel)
WRAP_SET_UP(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags,
            (int* out, const void* kernel, int threads, size_t shared, unsigned flags),
            (out, kernel, threads, shared, flags), kernel)
WRAP_SET_UP(cudaSetDevice, (int device), (device), nullptr)
WRAP_SET_UP(cudaFree, (void* memory), (memory), nullptr)
WRAP_SET_UP(cudaMalloc, (void** out, size_t bytes), (out, bytes), nullptr)
WRAP_SET_UP(cudaMallocHost, (void** out, size_t bytes), (out, bytes), nullptr)
WRAP_SET_UP(cudaMallocManaged, (void** out, size_t bytes, unsigned flags), (out, bytes, flags), nullptr)
WRAP_SET_UP(cudaHostAlloc, (void** out, size_t bytes, unsigned flags), (out, bytes, flags), nullptr)
WRAP_SET_UP(cudaEventCreate, (cudaEvent_t* out), (out), nullptr)
WRAP_SET_UP(cudaEventCreateWithFlags, (cudaEvent_t* out, unsigned flags), (out, flags), nullptr)
WRAP_SET_UP(cudaStreamCreate, (cudaStream_t* out), (out), nullptr)
WRAP_SET_UP(cudaStreamCreateWithFlags, (cudaStream_t* out, unsigned flags), (out, flags), nullptr)
WRAP_SET_UP(cudaStreamCreateWithPriority, (cudaStream_t* out, unsigned flags, int priority), (out, flags, priority), nullptr)
// clang-format on
}

// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming, bugprone-macro-parentheses)
