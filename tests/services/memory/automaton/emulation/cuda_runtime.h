// Stands in for CUDA's header of this name, so that the GPU sources compile unchanged and run on
// the CPU. It shows that their logic is right, and nothing about a real device or its compiler.
//
// It is as unhelpful as a GPU may be. Queued work waits until its own stream is waited for, device
// memory starts as rubbish and is closed to the host, and a block's threads drift as far apart as
// their barriers allow.

#ifndef MISA_TESTS_SERVICES_MEMORY_AUTOMATON_EMULATION_CUDA_RUNTIME_H_
#define MISA_TESTS_SERVICES_MEMORY_AUTOMATON_EMULATION_CUDA_RUNTIME_H_

#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <utility>

#include "tests/services/memory/automaton/emulation/block.h"

// NOLINTBEGIN: these names and types are CUDA's.
#define __global__
#define __device__
#define __forceinline__ inline __attribute__((always_inline))
#define __launch_bounds__(...)
#define __shared__ static  // Blocks run one after another.
#define threadIdx misa::emulation::thread_index
#define blockIdx misa::emulation::block_index

struct dim3 {
  explicit dim3(int count) : x(count) {}
  int x;
};
using cudaStream_t = struct EmulatedStream*;
enum cudaError_t { cudaSuccess, cudaErrorLaunchFailure };
enum cudaMemcpyKind { cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost };
inline constexpr unsigned cudaStreamNonBlocking = 1;

inline void __syncthreads() { misa::emulation::Barrier(); }
inline uint32_t __float_as_uint(float value) { return std::bit_cast<uint32_t>(value); }
inline int __popc(uint32_t word) { return std::popcount(word); }
inline int atomicAdd(int* sum, int value) { return std::exchange(*sum, *sum + value); }

template <typename T>
T __shfl_sync(unsigned, T value, int lane, int width) {
  return std::bit_cast<T>(misa::emulation::Shuffle(std::bit_cast<uint32_t>(value), lane, width));
}

const char* cudaGetErrorName(cudaError_t error);
cudaError_t cudaMalloc(void** pointer, size_t size);
cudaError_t cudaFree(void* pointer);
cudaError_t cudaMallocHost(void** pointer, size_t size);
cudaError_t cudaFreeHost(void* pointer);
cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags);
cudaError_t cudaStreamDestroy(cudaStream_t stream);
cudaError_t cudaStreamSynchronize(cudaStream_t stream);
cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t size, cudaMemcpyKind kind,
                            cudaStream_t stream);
// NOLINTEND

namespace misa::emulation {

cudaError_t Enqueue(cudaStream_t stream, std::function<void()> work);

// Makes one launch or copy fail, after so many more have been queued.
void FailAfter(int count);

}  // namespace misa::emulation

template <typename Job>
cudaError_t cudaLaunchKernel(void (*kernel)(Job), dim3 block_count, dim3 thread_count,
                             void** arguments, size_t /*shared_size*/, cudaStream_t stream) {
  return misa::emulation::Enqueue(stream, [=, job = *static_cast<Job*>(arguments[0])] {
    misa::emulation::RunBlocks(block_count.x, thread_count.x, [&] { kernel(job); });
  });
}

#endif  // MISA_TESTS_SERVICES_MEMORY_AUTOMATON_EMULATION_CUDA_RUNTIME_H_
