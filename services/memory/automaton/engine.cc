#include "services/memory/automaton/engine.h"

#include <utility>

#include "services/memory/automaton/scalar.h"

namespace misa::automaton {

ComputeLibrary AutomatonLibrary() { return {}; }

absl::StatusOr<std::unique_ptr<Engine>> Engine::Create(const Device&, int) {
  return std::make_unique<Engine>(std::make_unique<ScalarBackend>(), nullptr, 0);
}

Engine::Engine(std::unique_ptr<Backend> cpu, std::unique_ptr<Backend> gpu, int least_gpu_batch)
    : cpu_(std::move(cpu)), gpu_(std::move(gpu)), least_gpu_batch_(least_gpu_batch) {}

absl::StatusOr<Evolved> Engine::Evolve(absl::Span<Frame> frames) const {
  for (size_t i = 0; i < frames.size(); ++i) ABSL_RETURN_IF_ERROR(CheckFrame(frames[i], i));
  Evolved evolved{.outcomes = std::vector<Outcome>(frames.size()), .backend = cpu_->name()};
  ABSL_RETURN_IF_ERROR(cpu_->Evolve(frames, frames, absl::MakeSpan(evolved.outcomes), {}));
  return evolved;
}

absl::StatusOr<Fingerprinted> Engine::TakeFingerprints(absl::Span<const float> numbers,
                                                       int length) const {
  ABSL_ASSIGN_OR_RETURN(const UnitVectors vectors, UnitVectors::Create(numbers, length));
  Fingerprinted result{.fingerprints = std::vector<Fingerprint>(vectors.size()),
                       .backend = cpu_->name()};
  ABSL_RETURN_IF_ERROR(cpu_->TakeFingerprints(vectors, absl::MakeSpan(result.fingerprints)));
  return result;
}

}  // namespace misa::automaton
