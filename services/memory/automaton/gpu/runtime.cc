// The kernels and their launches. cmake/gpu.cmake compiles this as HIP or as CUDA.

#include "services/memory/automaton/gpu/runtime.h"

#ifdef MISA_GPU_BUILD
#include "services/memory/automaton/gpu/tile.h"
#endif

namespace misa::automaton::gpu {

#ifdef MISA_GPU_BUILD
namespace {

constexpr int kProjectThreads = 256;
constexpr int kProjectBlocksPerFrame = kCellCount / kProjectThreads;
constexpr int kVectorsTogether = 8;  // Each weight that is read serves so many.

__global__ void __launch_bounds__(kThreadsPerFrame, kLeastOccupancy) EvolveKernel(EvolveJob job) {
  const unsigned frame = blockIdx.x;
  Tile tile(job.starts[frame]);
  const Outcome outcome = EvolveTile(tile, {&job.histories[frame], threadIdx.x}, job.limits);
  if (job.ends != nullptr) tile.CopyTo(job.ends[frame]);
  if (job.outcomes != nullptr && threadIdx.x == 0) job.outcomes[frame] = outcome;
  if (job.fingerprints != nullptr) tile.CopySignsTo(job.fingerprints[frame]);
}

// A thread computes one cell for a few vectors.
__global__ void __launch_bounds__(kProjectThreads) ProjectKernel(ProjectJob job) {
  const int first = blockIdx.x / kProjectBlocksPerFrame * kVectorsTogether;
  const int cell = blockIdx.x % kProjectBlocksPerFrame * kProjectThreads + threadIdx.x;
  const Pair* weights = job.weights + cell / kSide * job.weight_pair_count * kSide + cell % kSide;
  std::array<int32_t, kVectorsTogether> sums{};
  for (int pair = 0; pair < job.pair_count; ++pair) {
    const Pair weight = weights[pair * kSide];
#pragma unroll
    for (int i = 0; i < kVectorsTogether; ++i) {
      const int vector = first + i < job.count ? first + i : first;
      const Pair numbers = job.vectors[vector * job.pair_count + pair];
      sums[i] += numbers.first * weight.first + numbers.second * weight.second;
    }
  }
#pragma unroll
  for (int i = 0; i < kVectorsTogether; ++i) {
    if (first + i < job.count) job.frames[first + i][cell] = Squash(sums[i]);
  }
}

class VendorRuntime final : public Runtime {
 public:
  bool is_hip() const override { return kIsHip; }

  Fault Allocate(Memory memory, size_t size, void** pointer) const override {
    return FaultOf(memory == Memory::kDevice ? MISA_GPU(Malloc)(pointer, size)
                                             : AllocatePinned(pointer, size));
  }

  void Free(Memory memory, void* pointer) const override {
    static_cast<void>(memory == Memory::kDevice ? MISA_GPU(Free)(pointer) : FreePinned(pointer));
  }

  Fault CreateStream(Stream* stream) const override {
    MISA_GPU(Stream_t) created = nullptr;
    const auto error = MISA_GPU(StreamCreateWithFlags)(&created, MISA_GPU(StreamNonBlocking));
    *stream = created;
    return FaultOf(error);
  }

  void DestroyStream(Stream stream) const override {
    static_cast<void>(MISA_GPU(StreamDestroy)(VendorStream(stream)));
  }

  Fault Upload(void* to, const void* from, size_t size, Stream stream) const override {
    return FaultOf(
        MISA_GPU(MemcpyAsync)(to, from, size, MISA_GPU(MemcpyHostToDevice), VendorStream(stream)));
  }

  Fault Download(void* to, const void* from, size_t size, Stream stream) const override {
    return FaultOf(
        MISA_GPU(MemcpyAsync)(to, from, size, MISA_GPU(MemcpyDeviceToHost), VendorStream(stream)));
  }

  Fault Project(const ProjectJob& job, Stream stream) const override {
    const int group_count = (job.count + kVectorsTogether - 1) / kVectorsTogether;
    return Launch(ProjectKernel, group_count * kProjectBlocksPerFrame, kProjectThreads, stream,
                  job);
  }

  Fault Evolve(const EvolveJob& job, Stream stream) const override {
    return Launch(EvolveKernel, job.count, kThreadsPerFrame, stream, job);
  }

  Fault Wait(Stream stream) const override {
    return FaultOf(MISA_GPU(StreamSynchronize)(VendorStream(stream)));
  }
};

}  // namespace

const Runtime* BuiltInRuntime() {
  static const VendorRuntime runtime;
  return &runtime;
}

#else
const Runtime* BuiltInRuntime() { return nullptr; }
#endif  // MISA_GPU_BUILD

}  // namespace misa::automaton::gpu
