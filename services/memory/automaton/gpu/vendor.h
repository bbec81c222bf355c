// All that differs between HIP and CUDA.

#ifndef MISA_SERVICES_MEMORY_AUTOMATON_GPU_VENDOR_H_
#define MISA_SERVICES_MEMORY_AUTOMATON_GPU_VENDOR_H_

#ifdef __HIP__
#include <hip/hip_runtime.h>
#define MISA_GPU(name) hip##name
#else
#include <cuda_runtime.h>
#define MISA_GPU(name) cuda##name
#endif

#include <array>

#include "services/memory/automaton/gpu/runtime.h"

namespace misa::automaton::gpu {

// Threads trade registers only within aligned groups of this many. It divides every wavefront and
// warp size, so none is assumed.
inline constexpr int kLaneCount = 16;

#ifdef __HIP__
inline constexpr bool kIsHip = true;
inline constexpr int kLeastOccupancy = 4;  // Wavefronts on a SIMD unit.
inline hipError_t AllocatePinned(void** pointer, size_t size) {
  return hipHostMalloc(pointer, size, hipHostMallocDefault);
}
inline hipError_t FreePinned(void* pointer) { return hipHostFree(pointer); }
#else
inline constexpr bool kIsHip = false;
// Blocks on a multiprocessor. With 8, an H100 holds a batch of 1,000 at once.
inline constexpr int kLeastOccupancy = 8;
inline cudaError_t AllocatePinned(void** pointer, size_t size) {
  return cudaMallocHost(pointer, size);
}
inline cudaError_t FreePinned(void* pointer) { return cudaFreeHost(pointer); }
#endif

// What the group's thread number `lane` gives. Every thread of the block must call it.
template <typename T>
__device__ __forceinline__ T FromLane(T value, int lane) {
#ifdef __HIP__
  return __shfl(value, lane, kLaneCount);
#else
  return __shfl_sync(~0U, value, lane, kLaneCount);
#endif
}

inline Fault FaultOf(MISA_GPU(Error_t) error) {
  return error == MISA_GPU(Success) ? nullptr : MISA_GPU(GetErrorName)(error);
}

inline MISA_GPU(Stream_t) VendorStream(Stream stream) {
  return static_cast<MISA_GPU(Stream_t)>(stream);
}

template <typename Job>
Fault Launch(void (*kernel)(Job), int block_count, int thread_count, Stream stream, Job job) {
  std::array<void*, 1> arguments = {&job};
#ifdef __HIP__
  const auto* function = reinterpret_cast<const void*>(kernel);
#else
  auto* function = kernel;
#endif
  return FaultOf(MISA_GPU(LaunchKernel)(function, dim3(block_count), dim3(thread_count),
                                        arguments.data(), 0, VendorStream(stream)));
}

}  // namespace misa::automaton::gpu

#endif  // MISA_SERVICES_MEMORY_AUTOMATON_GPU_VENDOR_H_
