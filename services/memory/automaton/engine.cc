#include "services/memory/automaton/engine.h"

#include <algorithm>
#include <limits>
#include <string>
#include <utility>

#include "absl/functional/function_ref.h"
#include "absl/log/absl_log.h"
#include "absl/time/clock.h"

#include "common/base/metrics.h"
#include "services/memory/automaton/gpu/backend.h"
#include "services/memory/automaton/simd.h"
#include "services/memory/automaton/verify.h"

namespace misa::automaton {
namespace {

constexpr int kLargestWarmUp = 256;
constexpr int kWarmUpLength = 64;
constexpr int kNever = std::numeric_limits<int>::max();
// A GPU that is still the slower at this much is busy with other work, and must not delay start-up.
constexpr absl::Duration kHopeless = absl::Milliseconds(100);

prometheus::Counter& GpuFailures() {
  return metrics::Counter("misa_automaton_gpu_failures_total",
                          "Batches that the CPU took over because the GPU failed");
}

prometheus::Gauge& GpuInUse() {
  return metrics::Gauge("misa_automaton_gpu_in_use", "1 while the automaton gives a GPU work");
}

// The first of 1, 2, 4 and so on at which the GPU is faster. It depends on the bus and the cores as
// much as on the GPU, so it is measured.
absl::StatusOr<int> BreakEven(const Backend& gpu, const Backend& cpu,
                              absl::FunctionRef<absl::Status(const Backend&, int size)> work) {
  const auto fastest = [&](const Backend& backend, int size) -> absl::StatusOr<absl::Duration> {
    absl::Duration best = absl::InfiniteDuration();
    for (int run = 0; run < 3; ++run) {
      const absl::Time start = absl::Now();
      ABSL_RETURN_IF_ERROR(work(backend, size));
      best = std::min(best, absl::Now() - start);
    }
    return best;
  };
  for (int size = 1; size <= kLargestWarmUp; size *= 2) {
    ABSL_ASSIGN_OR_RETURN(const absl::Duration on_gpu, fastest(gpu, size));
    ABSL_ASSIGN_OR_RETURN(const absl::Duration on_cpu, fastest(cpu, size));
    if (on_gpu < on_cpu) return size;
    if (on_gpu > kHopeless) break;
  }
  return kNever;
}

absl::StatusOr<LeastGpuBatch> MeasureLeastGpuBatch(const Backend& gpu, const Backend& cpu) {
  std::vector<Frame> starts(kLargestWarmUp);
  for (int i = 0; i < kLargestWarmUp; ++i) starts[i] = RandomFrame(i);
  Results results(kLargestWarmUp);
  std::vector<Fingerprint> fingerprints(kLargestWarmUp);
  const auto evolve = [&](const Backend& backend, size_t size) {
    return backend.Evolve({starts.data(), size}, {results.ends.data(), size},
                          {results.outcomes.data(), size}, {});
  };
  const auto fingerprint = [&](const Backend& backend, size_t size) {
    return backend.TakeFingerprints(TrialVectors(size, kWarmUpLength, 0),
                                    {fingerprints.data(), size});
  };
  LeastGpuBatch least;
  ABSL_ASSIGN_OR_RETURN(least.frames, BreakEven(gpu, cpu, evolve));
  ABSL_ASSIGN_OR_RETURN(least.vectors, BreakEven(gpu, cpu, fingerprint));
  return least;
}

struct WarmGpu {
  std::unique_ptr<Backend> backend;
  LeastGpuBatch least;
};

absl::StatusOr<WarmGpu> WarmUpGpu(const Backend& cpu) {
  WarmGpu gpu;
  ABSL_ASSIGN_OR_RETURN(gpu.backend, GpuBackend::Create({}));
  ABSL_ASSIGN_OR_RETURN(gpu.least, MeasureLeastGpuBatch(*gpu.backend, cpu));
  const auto from = [](int size) {
    return size <= kLargestWarmUp ? absl::StrCat("from a batch of ", size) : "at no batch size";
  };
  ABSL_LOG(INFO) << "The GPU is faster for frames " << from(gpu.least.frames)
                 << ", and for vectors " << from(gpu.least.vectors) << ".";
  return gpu;
}

// Device set-up allows for rounding and the rule does not, so the probe compares the bits itself.
absl::StatusOr<std::vector<float>> Probe(std::string_view device, int batch_size) {
  std::unique_ptr<Backend> backend = std::make_unique<SimdBackend>(1);
  if (device != "cpu") {
    ABSL_ASSIGN_OR_RETURN(backend, GpuBackend::Create({}));
    ABSL_RETURN_IF_ERROR(Verify(*backend, SimdBackend(1), batch_size));
  }
  ABSL_ASSIGN_OR_RETURN(const Results results, ResultsOf(*backend, TrialFrames(1, 0)));
  return std::vector<float>(results.ends[0].begin(), results.ends[0].end());
}

}  // namespace

ComputeLibrary AutomatonLibrary() {
  // The runtime starts at its first use, and a profile's settings are Torch's.
  ComputeLibrary library{.start_gpu = [](const Profile&) { return absl::OkStatus(); },
                         .probe = Probe};
  if (const gpu::Runtime* runtime = gpu::BuiltInRuntime()) {
    library.vendor = runtime->is_hip() ? Vendor::kAmd : Vendor::kNvidia;
  }
  return library;
}

absl::StatusOr<std::unique_ptr<Engine>> Engine::Create(const Device& device, int thread_count) {
  auto cpu = std::make_unique<SimdBackend>(thread_count);
  Fingerprint warm;
  ABSL_RETURN_IF_ERROR(cpu->TakeFingerprints(TrialVectors(1, kWarmUpLength, 0), {&warm, 1}));
  GpuFailures();  // A counter must be seen at zero for its first rise to show.
  if (device.is_gpu()) {
    absl::StatusOr<WarmGpu> gpu = WarmUpGpu(*cpu);
    if (gpu.ok()) {
      return std::make_unique<Engine>(std::move(cpu), std::move(gpu->backend), gpu->least);
    }
    ABSL_LOG(ERROR) << "The CPU takes over all work, because " << gpu.status().message();
    GpuFailures().Increment();
  }
  return std::make_unique<Engine>(std::move(cpu), nullptr, LeastGpuBatch{});
}

Engine::Engine(std::unique_ptr<Backend> cpu, std::unique_ptr<Backend> gpu, LeastGpuBatch least)
    : cpu_(std::move(cpu)),
      gpu_(std::move(gpu)),
      least_(least),
      uses_gpu_(gpu_ != nullptr && std::min(least.frames, least.vectors) != kNever) {
  GpuInUse().Set(uses_gpu_ ? 1 : 0);
}

bool Engine::TryOnGpu(Work work) const {
  if (!uses_gpu_) return false;
  const absl::Status status = work(*gpu_);
  if (status.ok()) {
    failures_in_a_row_ = 0;
    return true;
  }
  GpuFailures().Increment();
  if (++failures_in_a_row_ >= kMostGpuFailures && uses_gpu_.exchange(false)) {
    ABSL_LOG(ERROR) << "The CPU takes over all work until the service restarts. The GPU failed "
                    << kMostGpuFailures << " times in a row, last because " << status.message();
    GpuInUse().Set(0);
  } else {
    ABSL_LOG_EVERY_N_SEC(ERROR, 60) << "The CPU takes over a batch, because " << status.message();
  }
  return false;
}

absl::StatusOr<std::string_view> Engine::RunBatch(int size, int least_gpu_size, Work work) const {
  const absl::Time start = absl::Now();
  const bool done_on_gpu = size >= least_gpu_size && TryOnGpu(work);
  if (!done_on_gpu) {
    ABSL_RETURN_IF_ERROR(work(*cpu_));
  }
  const std::string_view used = (done_on_gpu ? gpu_ : cpu_)->name();
  const metrics::Labels labels = {{"backend", std::string(used)}};
  metrics::Counter("misa_automaton_frames_total", "Frames evolved", labels).Increment(size);
  metrics::Seconds("misa_automaton_batch_seconds", "Time to evolve a batch", labels)
      .Observe(absl::ToDoubleSeconds(absl::Now() - start));
  metrics::Sizes("misa_automaton_batch_size", "Frames in a batch").Observe(size);
  return used;
}

absl::StatusOr<Evolved> Engine::Evolve(absl::Span<Frame> frames) const {
  const int size = static_cast<int>(frames.size());
  for (int i = 0; i < size; ++i) ABSL_RETURN_IF_ERROR(CheckFrame(frames[i], i));
  std::vector<Outcome> outcomes(size);
  const auto evolve_the_rest = [&](const Backend& backend) {
    // A GPU that failed may have replaced some frames, which must not be evolved twice.
    const size_t done = std::ranges::find(outcomes, 0, &Outcome::tick_count) - outcomes.begin();
    return backend.Evolve(frames.subspan(done), frames.subspan(done),
                          absl::MakeSpan(outcomes).subspan(done), {});
  };
  ABSL_ASSIGN_OR_RETURN(const std::string_view used,
                        RunBatch(size, least_.frames, evolve_the_rest));
  return Evolved{std::move(outcomes), used};
}

absl::StatusOr<Fingerprinted> Engine::TakeFingerprints(absl::Span<const float> numbers,
                                                       int length) const {
  ABSL_ASSIGN_OR_RETURN(const UnitVectors vectors, UnitVectors::Create(numbers, length));
  std::vector<Fingerprint> fingerprints(vectors.size());
  const auto take = [&](const Backend& backend) {
    return backend.TakeFingerprints(vectors, absl::MakeSpan(fingerprints));
  };
  ABSL_ASSIGN_OR_RETURN(const std::string_view used,
                        RunBatch(vectors.size(), least_.vectors, take));
  return Fingerprinted{std::move(fingerprints), used};
}

}  // namespace misa::automaton
