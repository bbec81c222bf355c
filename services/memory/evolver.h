#ifndef MISA_SERVICES_MEMORY_EVOLVER_H_
#define MISA_SERVICES_MEMORY_EVOLVER_H_

#include <vector>

#include "absl/types/span.h"

#include "common/batching/batcher.h"
#include "common/rpc/call.h"
#include "misa/v1/memory.pb.h"
#include "services/memory/automaton/engine.h"

namespace misa::memory {

// Serves EvolveFrames. The frames of calls that come at once are evolved as one batch. Thread-safe.
class Evolver {
 public:
  // `engine` must outlive it.
  explicit Evolver(const automaton::Engine& engine);

  absl::StatusOr<v1::EvolveFramesResponse> EvolveFrames(
      const rpc::Call& call, const v1::EvolveFramesRequest& request) const;

 private:
  // A request is its caller's frames, which are evolved where they lie.
  mutable Batcher<absl::Span<automaton::Frame>, automaton::Evolved> batcher_;
};

}  // namespace misa::memory

#endif  // MISA_SERVICES_MEMORY_EVOLVER_H_
