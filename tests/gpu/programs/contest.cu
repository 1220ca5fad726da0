// Times three kernels one after another, twenty large launches of each, as a course compares its versions of one.
template <int version>
__global__ void reduce() {}

int main() {
    for (int i = 0; i < 20; ++i) reduce<1><<<781250, 128>>>();
    for (int i = 0; i < 20; ++i) reduce<2><<<781250, 128>>>();
    for (int i = 0; i < 20; ++i) reduce<3><<<781250, 128>>>();
    cudaDeviceSynchronize();
}
