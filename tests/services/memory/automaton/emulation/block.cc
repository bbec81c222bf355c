#include "tests/services/memory/automaton/emulation/block.h"

#include <ucontext.h>

#include <array>

#include "absl/log/absl_check.h"

namespace misa::emulation {
namespace {

// Only so many threads keep in step, fewer than in any real wavefront.
constexpr int kGroupSize = 16;
constexpr int kMaxThreadCount = 256;

enum class Stop { kShuffle, kBarrier, kEnd };

// For __builtin_setjmp(). swapcontext() makes a system call, which would take most of the time.
using Context = std::array<void*, 5>;

struct Fiber {
  Context context;
  bool started;
  Stop stop;
  uint32_t offered;
  int wanted_lane;
  uint32_t received;
  alignas(64) std::array<char, 64 << 10> stack;
};

std::array<Fiber, kMaxThreadCount> fibers;
Context scheduler;
const std::function<void()>* current_kernel = nullptr;

// A jump keeps no registers, so the compiler must assume nothing about these functions.
[[gnu::noipa]] void JumpTo(Context& context) { __builtin_longjmp(context.data(), 1); }

[[gnu::noipa]] void Pause(Stop stop) {
  Fiber& fiber = fibers[thread_index.x];
  fiber.stop = stop;
  if (__builtin_setjmp(fiber.context.data()) == 0) JumpTo(scheduler);
}

void ServeKernels() {
  while (true) {
    (*current_kernel)();
    Pause(Stop::kEnd);
  }
}

void Start(Fiber& fiber) {
  static ucontext_t start;
  fiber.started = true;
  getcontext(&start);
  start.uc_stack = {.ss_sp = fiber.stack.data(), .ss_size = fiber.stack.size()};
  makecontext(&start, ServeKernels, 0);
  setcontext(&start);
}

[[gnu::noipa]] void Resume(int thread) {
  thread_index.x = thread;
  if (__builtin_setjmp(scheduler.data()) != 0) return;
  Fiber& fiber = fibers[thread_index.x];
  if (fiber.started) JumpTo(fiber.context);
  Start(fiber);
}

// Runs a group as far as it can go without the others.
Stop RunGroup(int first, bool backwards) {
  while (true) {
    for (int i = 0; i < kGroupSize; ++i) Resume(first + (backwards ? kGroupSize - 1 - i : i));
    const Stop stop = fibers[first].stop;
    for (int thread = first; thread < first + kGroupSize; ++thread) {
      ABSL_CHECK(fibers[thread].stop == stop) << "Thread " << thread << " has left its group.";
      fibers[thread].received = fibers[first + fibers[thread].wanted_lane].offered;
    }
    if (stop != Stop::kShuffle) return stop;
  }
}

// Runs a block to its next barrier, or its end.
Stop RunPhase(int thread_count, bool backwards) {
  for (int done = 0; done < thread_count; done += kGroupSize) {
    RunGroup(backwards ? thread_count - kGroupSize - done : done, backwards);
  }
  for (int thread = 0; thread < thread_count; ++thread) {
    ABSL_CHECK(fibers[thread].stop == fibers[0].stop)
        << "Thread " << thread << " missed a barrier.";
  }
  return fibers[0].stop;
}

}  // namespace

void RunBlocks(int block_count, int thread_count, const std::function<void()>& kernel) {
  ABSL_CHECK(block_count > 0 && thread_count <= kMaxThreadCount && thread_count % kGroupSize == 0);
  current_kernel = &kernel;
  for (int block = 0; block < block_count; ++block) {
    block_index.x = block;
    // The order changes, so that a missing barrier shows whichever thread was to write first.
    bool backwards = block % 2 == 1;
    while (RunPhase(thread_count, backwards) != Stop::kEnd) backwards = !backwards;
  }
}

void Barrier() { Pause(Stop::kBarrier); }

uint32_t Shuffle(uint32_t value, int lane, int width) {
  ABSL_CHECK(width == kGroupSize && lane >= 0 && lane < width);
  Fiber& fiber = fibers[thread_index.x];
  fiber.offered = value;
  fiber.wanted_lane = lane;
  Pause(Stop::kShuffle);
  return fiber.received;
}

}  // namespace misa::emulation
