// Free play: blocks that hold their place for a fixed time.
// One launch per argument, such as
//   blocks=400,threads=1024,shared=0,us=300
// to which can be added ,stream=1,priority=0,at=0
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <map>
#include <strings.h>
#include <vector>

// The GPU's clock, in nanoseconds.
__device__ long long now() {
  long long ns;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(ns));
  return ns;
}

// One thread watches the clock, and dozes until near the end:
// an SM full of spinning warps would starve the new arrivals.
__global__ void hold(long long ns) {
  if (threadIdx.x == 0) {
    long long end = now() + ns;
    while (now() < end - 3000) __nanosleep(500);
    while (now() < end) {
    }
  }
  __syncthreads();
}

struct Launch {
  unsigned blocks = 1, threads = 32, shared = 0;
  double us = 100;       // how long each block stays
  double at = 0;         // microseconds after the first launch
  long long number = -1; // of its stream; -1 is a new one
  int priority = 0;      // lower runs first
  cudaStream_t stream = nullptr;
};

// The CPU's clock, in microseconds.
double cpuTime() {
  using namespace std::chrono;
  auto time = steady_clock::now().time_since_epoch();
  return duration<double, std::micro>(time).count();
}

void run(const std::vector<Launch>& launches) {
  double first = cpuTime();
  for (const Launch& l : launches) {
    bool isFirst = &l == &launches[0];
    while (!isFirst && cpuTime() < first + l.at) {
    }
    long long ns = l.us * 1000;
    hold<<<l.blocks, l.threads, l.shared, l.stream>>>(ns);
    if (isFirst)
      first = cpuTime();
  }
  cudaDeviceSynchronize();
}

bool set(Launch& l, const char* key, double value) {
  auto is = [&](auto name) { return !strcasecmp(key, name); };
  if (is("blocks"))
    l.blocks = value;
  if (is("threads"))
    l.threads = value;
  if (is("shared"))
    l.shared = value;
  if (is("us"))
    l.us = std::min(value, 1e7);
  if (is("at"))
    l.at = std::min(value, 1e7);
  if (is("stream"))
    l.number = value;
  if (is("priority"))
    l.priority = value;
  return is("blocks") || is("threads") || is("shared") ||
         is("us") || is("at") || is("stream") || is("priority");
}

bool parse(Launch& l, const char* text) {
  const char* format = " %15[a-zA-Z] = %lf%n";
  char key[16];
  double value;
  int used;
  while (sscanf(text, format, key, &value, &used) == 2) {
    if (!set(l, key, value))
      return false;
    text += used;
    while (*text == ',' || *text == ' ') text++;
  }
  return *text == 0;
}

int main(int argc, char** argv) {
  std::vector<Launch> launches(argc - 1);
  for (int i = 1; i < argc; i++) {
    if (parse(launches[i - 1], argv[i]))
      continue;
    fprintf(stderr, "cannot read the launch '%s'\n", argv[i]);
    return 2;
  }
  if (launches.empty())
    launches = {{400, 1024, 0, 300}, {100, 256, 0, 300}};

  // Allow all the shared memory there is. This also loads the
  // kernel, so that the first launch does not have to.
  int most = 0;
  cudaDeviceGetAttribute(
      &most, cudaDevAttrMaxSharedMemoryPerBlockOptin, 0);
  cudaFuncSetAttribute(
      hold, cudaFuncAttributeMaxDynamicSharedMemorySize, most);

  // Stream 0 is the default stream. Other numbers name
  // blocking streams.
  std::map<long long, cudaStream_t> streams;
  long long unnamed = 0;
  for (Launch& l : launches) {
    if (l.number == 0)
      continue;
    bool named = l.number > 0;
    cudaStream_t& s = streams[named ? l.number : --unnamed];
    int kind = named ? cudaStreamDefault : cudaStreamNonBlocking;
    if (!s)
      cudaStreamCreateWithPriority(&s, kind, l.priority);
    l.stream = s;
  }

  // The first use of a stream is slow. An event bears that
  // cost, so that the launches can follow each other at once.
  cudaEvent_t ready;
  cudaEventCreate(&ready);
  for (auto& entry : streams) {
    cudaEventRecord(ready, entry.second);
    cudaEventSynchronize(ready);
  }
  cudaEventDestroy(ready);

  run(launches);
  cudaError_t error = cudaGetLastError();
  if (error)
    printf("CUDA: %s\n", cudaGetErrorString(error));
  for (auto& entry : streams) cudaStreamDestroy(entry.second);
  return error ? 1 : 0;
}
