// A GPU's blocks of threads, as fibers on the calling thread.

#ifndef MISA_TESTS_SERVICES_MEMORY_AUTOMATON_EMULATION_BLOCK_H_
#define MISA_TESTS_SERVICES_MEMORY_AUTOMATON_EMULATION_BLOCK_H_

#include <cstdint>
#include <functional>

namespace misa::emulation {

struct Index {
  unsigned x = 0;
};

// Of the thread that is running.
inline Index thread_index;
inline Index block_index;

// Runs `kernel` in every thread. Aborts if threads that must wait together do not.
void RunBlocks(int block_count, int thread_count, const std::function<void()>& kernel);

// For kernels.
void Barrier();
uint32_t Shuffle(uint32_t value, int lane, int width);

}  // namespace misa::emulation

#endif  // MISA_TESTS_SERVICES_MEMORY_AUTOMATON_EMULATION_BLOCK_H_
