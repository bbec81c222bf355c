// What the memory service computes with.

#ifndef MISA_SERVICES_MEMORY_AUTOMATON_ENGINE_H_
#define MISA_SERVICES_MEMORY_AUTOMATON_ENGINE_H_

#include <atomic>
#include <memory>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/types/span.h"

#include "common/base/status.h"
#include "common/device/device.h"
#include "services/memory/automaton/backend.h"
#include "services/memory/automaton/frame.h"  // IWYU pragma: export

namespace misa::automaton {

// For RunService() and SetUpDevice(). A GPU passes its check only if it gives the CPU's very bits.
ComputeLibrary AutomatonLibrary();

struct Evolved {
  std::vector<Outcome> outcomes;
  std::string_view backend;  // "simd" or "gpu".
};

struct Fingerprinted {
  std::vector<Fingerprint> fingerprints;
  std::string_view backend;
};

// The smallest batches that go to the GPU. A frame crosses the bus twice and a vector hardly at
// all, so they differ.
struct LeastGpuBatch {
  int frames = 1;
  int vectors = 1;
};

// Checks a batch and gives it to the back end that is fastest for its size. If the GPU fails, the
// CPU computes that batch. The results never depend on the choice. Thread-safe.
class Engine {
 public:
  // After so many failures in a row, the GPU gets no more work.
  static constexpr int kMostGpuFailures = 3;

  // Returns once every back end is warm. `device` comes from SetUpDevice(). If its GPU fails
  // now, that is logged and the CPU does everything.
  static absl::StatusOr<std::unique_ptr<Engine>> Create(const Device& device, int thread_count);

  // `gpu` may be null.
  Engine(std::unique_ptr<Backend> cpu, std::unique_ptr<Backend> gpu, LeastGpuBatch least);

  // Replaces each frame with the one at which it stopped. Refuses what CheckFrame() refuses.
  absl::StatusOr<Evolved> Evolve(absl::Span<Frame> frames) const;

  // `numbers` holds vectors of `length` numbers, end to end. Only their directions matter. Refuses
  // what CheckVector() refuses.
  absl::StatusOr<Fingerprinted> TakeFingerprints(absl::Span<const float> numbers, int length) const;

 private:
  using Work = absl::FunctionRef<absl::Status(const Backend&)>;

  // Returns the name of the back end that completed the work.
  absl::StatusOr<std::string_view> RunBatch(int size, int least_gpu_size, Work work) const;

  // False if the GPU failed, or is not in use.
  bool TryOnGpu(Work work) const;

  const std::unique_ptr<Backend> cpu_;
  const std::unique_ptr<Backend> gpu_;
  const LeastGpuBatch least_;
  mutable std::atomic<bool> uses_gpu_;
  mutable std::atomic<int> failures_in_a_row_ = 0;
};

}  // namespace misa::automaton

#endif  // MISA_SERVICES_MEMORY_AUTOMATON_ENGINE_H_
