// A copy in the wrong direction and an impossible allocation, neither of them checked.
#include "common.cuh"

__global__ void touch(int* values) {
    values[threadIdx.x] = 1;
}

int main() {
    int onHost[32] = {};
    int* values = zeroed<int>(32);
    cudaMemcpy(values, onHost, sizeof onHost, cudaMemcpyDeviceToHost);
    void* huge = nullptr;
    cudaMalloc(&huge, size_t{1} << 50);
    touch<<<1, 32>>>(values);
    printHash(values, 32);
}
