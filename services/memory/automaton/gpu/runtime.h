// What ordinary code sees of a GPU. Only runtime.cc needs a GPU compiler, so this header includes
// neither a vendor's headers nor Abseil's.

#ifndef MISA_SERVICES_MEMORY_AUTOMATON_GPU_RUNTIME_H_
#define MISA_SERVICES_MEMORY_AUTOMATON_GPU_RUNTIME_H_

#include <array>
#include <cstddef>
#include <cstdint>

#include "services/memory/automaton/role_history.h"
#include "services/memory/automaton/rule.h"
#include "services/memory/automaton/squash.h"

namespace misa::automaton::gpu {

// The vendor's name for what went wrong, or null.
using Fault = const char*;

// Work in one stream runs in order, and different streams overlap.
using Stream = void*;

enum class Memory { kDevice, kPinnedHost };

inline constexpr int kThreadsPerFrame = 128;

// Scratch space for a frame that lasts long enough to be tested for oscillation. It is by slot
// first, so that the threads' writes after a tick coalesce.
using RoleHistory = std::array<std::array<RoleBits<uint32_t>, kThreadsPerFrame>, kWindow>;

// All pointers are to device memory, with an entry for each frame.
struct EvolveJob {
  int count = 0;
  const Frame* starts = nullptr;
  RoleHistory* histories = nullptr;
  // Results that are not wanted are null. `ends` may be `starts`.
  Frame* ends = nullptr;
  Outcome* outcomes = nullptr;
  Fingerprint* fingerprints = nullptr;
  Limits limits;
};

// All pointers are to device memory.
struct ProjectJob {
  int count = 0;
  const Pair* vectors = nullptr;
  int pair_count = 0;
  const Pair* weights = nullptr;  // Laid out as in Projection.
  int weight_pair_count = 0;
  Frame* frames = nullptr;
};

// The process's first GPU. Calls that take a stream only queue their work, and a fault in it may
// come from any later call.
class Runtime {
 public:
  virtual bool is_hip() const = 0;

  virtual Fault Allocate(Memory memory, size_t size, void** pointer) const = 0;
  virtual void Free(Memory memory, void* pointer) const = 0;
  virtual Fault CreateStream(Stream* stream) const = 0;
  virtual void DestroyStream(Stream stream) const = 0;

  virtual Fault Upload(void* to, const void* from, size_t size, Stream stream) const = 0;
  virtual Fault Download(void* to, const void* from, size_t size, Stream stream) const = 0;
  virtual Fault Project(const ProjectJob& job, Stream stream) const = 0;
  virtual Fault Evolve(const EvolveJob& job, Stream stream) const = 0;
  virtual Fault Wait(Stream stream) const = 0;

 protected:
  ~Runtime() = default;
};

// Null in a build for the CPU only. Asking does not start the GPU.
const Runtime* BuiltInRuntime();

}  // namespace misa::automaton::gpu

#endif  // MISA_SERVICES_MEMORY_AUTOMATON_GPU_RUNTIME_H_
