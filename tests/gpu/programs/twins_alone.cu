// Launches twins by hand, with buffers of exactly their size, so that compute-sanitizer can judge the probes.
#include "common.cuh"

#include <cuda.h>
#include <raw/probe.h>

using namespace warpsight::raw;

__device__ __noinline__ void leaveIf(bool leaves) {
    if (leaves) asm volatile("exit;");
}

extern "C" __global__ void busy(int* out) {
    __shared__ int values[128];
    const int thread = threadIdx.x + blockDim.x * threadIdx.y;
    values[thread] = thread;
    __syncthreads();
    if (thread % 7 == 6) return;
    leaveIf(thread == 40);
    if (thread == 1 && blockIdx.x + blockIdx.y == 0) printf("%d %f\n", values[2], 0.5);
    out[thread] = values[0];
}

int main() {
    int* out = zeroed<int>(128);
    cudaFunction_t original = nullptr;
    CUmodule module = nullptr;
    cudaGetFuncBySymbol(&original, reinterpret_cast<void*>(busy));
    cuFuncGetModule(&module, original);
    for (const auto& [built, kind] : {std::pair(Twin::Threads, Twin::Threads),
                                      {Twin::Threads, Twin::Warps},
                                      {Twin::Warps, Twin::Warps},
                                      {Twin::Warps1D, Twin::Warps1D}}) {
        const dim3 grid = kind == Twin::Warps1D ? dim3(15) : dim3(5, 3);
        const dim3 block = kind == Twin::Warps1D ? dim3(100) : dim3(10, 10);
        CUfunction twin = nullptr;
        cuModuleGetFunction(&twin, module, ("busy" + std::string(twinSuffixes[static_cast<int>(built)])).c_str());
        const auto buffer = [](size_t bytes) { return reinterpret_cast<std::uint64_t>(zeroed<char>(bytes)); };
        ProbeArguments probe = probeArguments(kind, buffer(recordBytes(kind, 15, 100)), 15, 100);
        probe.marks = buffer(15 * sizeof(EntryMark));
        probe.prints = buffer(sizeof(PrintBuffer));
        void* arguments[] = {&out, &probe};
        const CUresult result =
            cuLaunchKernel(twin, grid.x, grid.y, 1, block.x, block.y, 1, 0, nullptr, arguments, nullptr);
        printf("%s\n", cudaGetErrorName(static_cast<cudaError_t>(result)));
        printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    }
}
