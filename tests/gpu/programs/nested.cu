// A kernel that launches another from the device, which takes -rdc.
#include "common.cuh"

__global__ void child(int* values) {
    values[threadIdx.x] = 1;
}

__global__ void parent(int* values) {
    if (threadIdx.x == 0) child<<<1, 32>>>(values);
}

int main() {
    int* values = zeroed<int>(32);
    parent<<<1, 64>>>(values);
    printHash(values, 32);
}
