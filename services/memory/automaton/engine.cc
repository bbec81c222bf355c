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
// A GPU that is still the slower at this much is busy with other work, and must not delay start-up.
constexpr absl::Duration kHopeless = absl::Milliseconds(100);

prometheus::Counter& GpuFailures() {
  return metrics::Counter("misa_automaton_gpu_failures_total",
                          "Batches that the CPU took over because the GPU failed");
}

// Runs `work` on `gpu`, and on `cpu` if that is null or fails. Returns the name of the one that
// completed it.
absl::StatusOr<std::string_view> RunBatch(const Backend* gpu, const Backend& cpu, int size,
                                          absl::FunctionRef<absl::Status(const Backend&)> work) {
  const absl::Time start = absl::Now();
  const Backend* used = gpu != nullptr ? gpu : &cpu;
  absl::Status status = work(*used);
  if (!status.ok() && used == gpu) {
    ABSL_LOG_EVERY_N_SEC(ERROR, 60) << "The CPU takes over a batch, because " << status.message();
    GpuFailures().Increment();
    used = &cpu;
    status = work(cpu);
  }
  ABSL_RETURN_IF_ERROR(status);
  const metrics::Labels labels = {{"backend", std::string(used->name())}};
  metrics::Counter("misa_automaton_frames_total", "Frames evolved", labels).Increment(size);
  metrics::Seconds("misa_automaton_batch_seconds", "Time to evolve a batch", labels)
      .Observe(absl::ToDoubleSeconds(absl::Now() - start));
  metrics::Sizes("misa_automaton_batch_size", "Frames in a batch").Observe(size);
  return used->name();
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
  return std::numeric_limits<int>::max();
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
    if (gpu.ok())
      return std::make_unique<Engine>(std::move(cpu), std::move(gpu->backend), gpu->least);
    ABSL_LOG(ERROR) << "The CPU takes over all work, because " << gpu.status().message();
    GpuFailures().Increment();
  }
  return std::make_unique<Engine>(std::move(cpu), nullptr, LeastGpuBatch{});
}

Engine::Engine(std::unique_ptr<Backend> cpu, std::unique_ptr<Backend> gpu, LeastGpuBatch least)
    : cpu_(std::move(cpu)), gpu_(std::move(gpu)), least_(least) {}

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
  const Backend* gpu = size >= least_.frames ? gpu_.get() : nullptr;
  ABSL_ASSIGN_OR_RETURN(const std::string_view used, RunBatch(gpu, *cpu_, size, evolve_the_rest));
  return Evolved{std::move(outcomes), used};
}

absl::StatusOr<Fingerprinted> Engine::TakeFingerprints(absl::Span<const float> numbers,
                                                       int length) const {
  ABSL_ASSIGN_OR_RETURN(const UnitVectors vectors, UnitVectors::Create(numbers, length));
  std::vector<Fingerprint> fingerprints(vectors.size());
  const auto take = [&](const Backend& backend) {
    return backend.TakeFingerprints(vectors, absl::MakeSpan(fingerprints));
  };
  const Backend* gpu = vectors.size() >= least_.vectors ? gpu_.get() : nullptr;
  ABSL_ASSIGN_OR_RETURN(const std::string_view used, RunBatch(gpu, *cpu_, vectors.size(), take));
  return Fingerprinted{std::move(fingerprints), used};
}

}  // namespace misa::automaton
