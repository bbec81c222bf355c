#include "services/memory/tools/check.h"

#include <memory>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"

#include "common/console/device_check.h"
#include "common/console/format.h"
#include "services/memory/automaton/engine.h"
#include "services/memory/automaton/gpu/backend.h"
#include "services/memory/automaton/simd.h"
#include "services/memory/automaton/verify.h"
#include "services/memory/tools/bench.h"

namespace misa::memory {

absl::Status Check(const Device& device, int thread_count) {
  constexpr int kCount = 4000;  // More than the GPU's streams hold at once.
  const automaton::SimdBackend cpu(thread_count);
  std::unique_ptr<automaton::Backend> gpu;
  if (device.is_gpu()) {
    ABSL_ASSIGN_OR_RETURN(gpu, automaton::GpuBackend::Create({}));
    ABSL_RETURN_IF_ERROR(Verify(*gpu, cpu, kCount));
    for (const int length : {384, automaton::kMaxVectorLength}) {
      ABSL_RETURN_IF_ERROR(VerifyVectors(*gpu, cpu, automaton::TrialVectors(kCount, length, 0)));
    }
  }
  std::vector<automaton::Fingerprint> fingerprints(kCount);
  const auto fingerprinting = [&](int length) {
    return console::TimedWork{
        absl::StrCat(console::Count(kCount, "fingerprint"), " of ", length, " numbers"),
        [&, vectors = automaton::TrialVectors(kCount, length, 0)](const std::string& name) {
          const automaton::Backend* backend = gpu.get();
          if (name == "cpu") backend = &cpu;
          return backend->TakeFingerprints(vectors, absl::MakeSpan(fingerprints));
        }};
  };
  ABSL_RETURN_IF_ERROR(console::CheckDevice(device, automaton::AutomatonLibrary(),
                                            {fingerprinting(64), fingerprinting(384)}));
  return Bench({.device = device, .thread_count = thread_count, .batch_sizes = {1, 1000}});
}

}  // namespace misa::memory
