#include "services/memory/tools/bench_baseline.h"

#ifdef MISA_GPU_BUILD
#include "services/memory/automaton/gpu/tile.h"
#endif

namespace misa::memory {

namespace gpu = automaton::gpu;

#ifdef MISA_GPU_BUILD
namespace {

using automaton::kCellCount;
using automaton::kConvergedUnits;
using automaton::kSide;
using automaton::State;

constexpr int kThreads = 256;
constexpr int kBlocksPerFrame = kCellCount / kThreads;

__device__ bool HasStopped(const BaselineTick& job, unsigned frame) {
  return job.tick > 1 && job.outcomes[frame].state == State::kConverged;
}

// A thread for each cell.
__global__ void MoveCells(BaselineTick job) {
  const unsigned frame = blockIdx.x / kBlocksPerFrame;
  if (HasStopped(job, frame)) return;
  const unsigned cell = blockIdx.x % kBlocksPerFrame * kThreads + threadIdx.x;
  const auto at = [&](unsigned down, unsigned right) {
    return job.before[frame][(cell / kSide + down) % kSide * kSide + (cell + right) % kSide];
  };
  const float low = fminf(fminf(at(kSide - 1, 0), at(1, 0)), fminf(at(0, kSide - 1), at(0, 1)));
  const float high = fmaxf(fmaxf(at(kSide - 1, 0), at(1, 0)), fmaxf(at(0, kSide - 1), at(0, 1)));
  job.after[frame][cell] = fminf(fmaxf(gpu::Advance(at(0, 0), low, high), -1.0F), 1.0F);
}

// A block for each frame.
__global__ void TestConvergence(BaselineTick job) {
  __shared__ std::array<uint32_t, kThreads / gpu::kLaneCount> sums;
  const unsigned frame = blockIdx.x;
  if (HasStopped(job, frame)) return;
  uint32_t units = 0;
  for (unsigned cell = threadIdx.x; cell < kCellCount; cell += kThreads) {
    const float change = fabsf(job.after[frame][cell] - job.before[frame][cell]);
    units += gpu::UnitsOf(fminf(change, automaton::kLargestChange));
  }
  const bool converged = gpu::SumOverBlock(units, sums) <= kConvergedUnits;
  if (threadIdx.x == 0) {
    job.outcomes[frame] = {job.tick, converged ? State::kConverged : State::kChaotic};
    if (converged) atomicAdd(job.converged_count, 1);
  }
  for (unsigned cell = threadIdx.x; converged && cell < kCellCount; cell += kThreads) {
    job.ends[frame][cell] = job.after[frame][cell];
  }
}

}  // namespace

gpu::Fault LaunchBaselineTick(const BaselineTick& job, gpu::Stream stream) {
  const gpu::Fault fault =
      gpu::Launch(MoveCells, job.frame_count * kBlocksPerFrame, kThreads, stream, job);
  if (fault != nullptr) return fault;
  return gpu::Launch(TestConvergence, job.frame_count, kThreads, stream, job);
}

#else
gpu::Fault LaunchBaselineTick(const BaselineTick&, gpu::Stream) { return "no GPU in this build"; }
#endif  // MISA_GPU_BUILD

}  // namespace misa::memory
