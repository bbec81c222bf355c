// The plain way to run the automaton on a GPU, which the benchmark measures beside ours: frames
// stay in device memory, and each tick takes one launch to move the cells and one to test
// convergence. It does not look for oscillation.

#ifndef MISA_SERVICES_MEMORY_TOOLS_BENCH_BASELINE_H_
#define MISA_SERVICES_MEMORY_TOOLS_BENCH_BASELINE_H_

#include "services/memory/automaton/gpu/runtime.h"

namespace misa::memory {

// All pointers are to device memory.
struct BaselineTick {
  int tick = 0;
  int frame_count = 0;
  const automaton::Frame* before = nullptr;
  automaton::Frame* after = nullptr;
  automaton::Frame* ends = nullptr;  // A frame is copied here when it converges.
  automaton::Outcome* outcomes = nullptr;
  int* converged_count = nullptr;  // The caller sets it to zero before tick 1.
};

// Queues the two launches.
automaton::gpu::Fault LaunchBaselineTick(const BaselineTick& job, automaton::gpu::Stream stream);

}  // namespace misa::memory

#endif  // MISA_SERVICES_MEMORY_TOOLS_BENCH_BASELINE_H_
