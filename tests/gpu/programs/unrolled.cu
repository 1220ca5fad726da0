// A kernel of thousands of instructions and many registers, in a large launch and in a small one.
#include "common.cuh"

__global__ void mix(unsigned* values) {
    unsigned own[48];
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
#pragma unroll
    for (int k = 0; k < 48; ++k) own[k] = i * (k + 1);
#pragma unroll
    for (int k = 0; k < 48 * 20; ++k) own[k % 48] = own[k % 48] * own[(k + 7) % 48] ^ k;
    for (const unsigned each : own) values[i] += each;
}

int main() {
    unsigned* values = zeroed<unsigned>(20000 * 64);
    mix<<<20000, 50>>>(values);
    mix<<<3, 50>>>(values);
    printHash(values, 20000 * 64);
}
