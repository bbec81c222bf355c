#include "tests/services/memory/automaton/emulation/cuda_runtime.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <map>
#include <span>
#include <vector>

#include "absl/log/absl_check.h"

struct EmulatedStream {
  std::vector<std::function<void()>> queue;
};

namespace {

constexpr size_t kPageSize = 4096;

// The pages of each piece of device memory. It lies at their end, before one that is always closed.
std::map<void*, std::span<char>> device_pages;
int calls_until_failure = -1;

void ProtectDevice(int protection) {
  for (const auto& [pointer, pages] : device_pages) {
    ABSL_CHECK_EQ(mprotect(pages.data(), pages.size(), protection), 0);
  }
}

bool IsOnDevice(const void* pointer) {
  return std::ranges::any_of(device_pages, [&](const auto& entry) {
    return pointer >= entry.first && pointer < entry.second.data() + entry.second.size();
  });
}

}  // namespace

cudaError_t misa::emulation::Enqueue(cudaStream_t stream, std::function<void()> work) {
  const bool fails = calls_until_failure == 0;
  if (calls_until_failure >= 0) --calls_until_failure;
  if (fails) return cudaErrorLaunchFailure;
  stream->queue.push_back(std::move(work));
  return cudaSuccess;
}

void misa::emulation::FailAfter(int count) { calls_until_failure = count; }

const char* cudaGetErrorName(cudaError_t /*error*/) { return "cudaErrorLaunchFailure"; }

cudaError_t cudaMalloc(void** pointer, size_t size) {
  const size_t span = (size + kPageSize - 1) / kPageSize * kPageSize;
  void* pages =
      mmap(nullptr, span + kPageSize, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  ABSL_CHECK(pages != MAP_FAILED);
  std::memset(pages, 0xA5, span);
  ABSL_CHECK_EQ(mprotect(pages, span + kPageSize, PROT_NONE), 0);
  *pointer = static_cast<char*>(pages) + span - size;
  device_pages[*pointer] = {static_cast<char*>(pages), span};
  return cudaSuccess;
}

cudaError_t cudaFree(void* pointer) {
  const std::span<char> pages = device_pages.at(pointer);
  munmap(pages.data(), pages.size() + kPageSize);
  device_pages.erase(pointer);
  return cudaSuccess;
}

cudaError_t cudaMallocHost(void** pointer, size_t size) {
  *pointer = std::malloc(size);
  return cudaSuccess;
}

cudaError_t cudaFreeHost(void* pointer) {
  std::free(pointer);
  return cudaSuccess;
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned /*flags*/) {
  *stream = new EmulatedStream;
  return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  ABSL_CHECK(stream->queue.empty()) << "Work was left running.";
  delete stream;
  return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  ProtectDevice(PROT_READ | PROT_WRITE);
  for (const auto& work : std::exchange(stream->queue, {})) work();
  ProtectDevice(PROT_NONE);
  return cudaSuccess;
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t size, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  ABSL_CHECK_EQ(IsOnDevice(to), kind == cudaMemcpyHostToDevice);
  ABSL_CHECK_EQ(IsOnDevice(from), kind == cudaMemcpyDeviceToHost);
  return misa::emulation::Enqueue(stream, [=] { std::memcpy(to, from, size); });
}
