// A kernel that prefers L1 has less shared memory, so fewer of its blocks share an SM. It counts them itself.
#include "common.cuh"

__global__ void crowd(int* resident, int* most) {
    extern __shared__ int values[];
    unsigned sm = 0;
    asm("mov.u32 %0, %%smid;" : "=r"(sm));
    values[0] = atomicAdd(&resident[sm], 1) + 1;
    atomicMax(most, values[0]);
    spin(200000);
    atomicSub(&resident[sm], 1);
}

int main() {
    int* resident = zeroed<int>(1024);
    for (const cudaFuncCache preference : {cudaFuncCachePreferNone, cudaFuncCachePreferL1}) {
        int* most = zeroed<int>(1);
        cudaFuncSetCacheConfig(crowd, preference);
        crowd<<<4096, 1, 12 << 10>>>(resident, most);
        int count = 0;
        cudaMemcpy(&count, most, sizeof count, cudaMemcpyDeviceToHost);
        printf("%d\n", count);
    }
}
