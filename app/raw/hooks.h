// How the wrappers, which are linked into the program beside its CUDA runtime, call the collector's library.
#pragma once

#include "trace/geometry.h"

#include <array>
#include <string_view>

namespace warpsight::raw {

/// Each is linked with --wrap, and defined in collect/wrappers.
inline constexpr std::array<std::string_view, 27> wrappedCalls = {
    "main",
    "__cudaLaunchKernel",
    "__cudaLaunchKernel_ptsz",
    "cudaLaunchKernel",
    "cudaLaunchKernel_ptsz",
    "cudaLaunchKernelExC",
    "cudaLaunchKernelExC_ptsz",
    "cudaLaunchCooperativeKernel",
    "cudaLaunchCooperativeKernel_ptsz",
    "cudaDeviceSynchronize",
    "cudaDeviceReset",
    "cudaFuncGetAttributes",
    "cudaFuncSetAttribute",
    "cudaFuncSetCacheConfig",
    "cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags",
    "cudaOccupancyMaxActiveBlocksPerMultiprocessor",
    "cudaSetDevice",
    "cudaFree",
    "cudaMalloc",
    "cudaMallocHost",
    "cudaMallocManaged",
    "cudaHostAlloc",
    "cudaEventCreate",
    "cudaEventCreateWithFlags",
    "cudaStreamCreate",
    "cudaStreamCreateWithFlags",
    "cudaStreamCreateWithPriority",
};

struct LaunchCall {
    const void* kernel = nullptr;
    bool isHandle = false; ///< `kernel` is a cudaKernel_t, not a host symbol.
    Shape shape;           ///< The collector applies edits here.
    void** arguments = nullptr;
    void* stream = nullptr;
    bool perThreadStream = false;
    bool cooperative = false;
    void* attributes = nullptr; ///< cudaLaunchAttribute and CUlaunchAttribute are laid out alike.
    unsigned attributeCount = 0;
};

/// What the collector needs of the program's own runtime.
struct Runtime {
    void (*makeContext)();
    void* (*functionOf)(const void* symbol); ///< Null if there is none; that leaves no error for cudaGetLastError.
    bool (*clearError)();                    ///< False if the error stays, as a device fault does.
};

} // namespace warpsight::raw

#pragma GCC visibility push(default)
extern "C" {
/// Before any of the program's code. A standby process parks in here.
void warpsightStart(const warpsight::raw::Runtime* runtime);
/// Replaces the arguments if `main` is being called on the recorder's behalf.
void warpsightEnterMain(int* argc, char*** argv);
/// True, after a wait, if `main` is to be called again.
bool warpsightLeaveMain(int code);

/// `isOwn` if the chevrons are in the program's own files, and not in a library's header.
void warpsightLaunchSite(const char* name, unsigned site, bool isOwn);
/// True if it has launched a twin. If not, the wrapper launches the original, so any error is the runtime's own.
bool warpsightLaunchTwin(warpsight::raw::LaunchCall* call);
void warpsightAfterLaunch(int error);

/// After a call that has made a context. Loads the kernel's twins too, if the call loaded `symbol`.
void warpsightPrepare(const void* symbol);
/// After cudaFuncSetCacheConfig, whose setting cannot be read back from the kernel.
void warpsightPreferCache(const void* symbol, int preference);
std::uint64_t warpsightBeforeDeviceWait();
void warpsightAfterDeviceWait(std::uint64_t token, int error);
void warpsightBeforeReset();
}
#pragma GCC visibility pop
