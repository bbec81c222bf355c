#include "services/memory/tools/bench_ways.h"

#include <algorithm>

#include "services/memory/automaton/gpu/backend.h"
#include "services/memory/automaton/scalar.h"
#include "services/memory/automaton/simd.h"
#include "services/memory/tools/bench_baseline.h"

namespace misa::memory {
namespace {

namespace gpu = automaton::gpu;
using automaton::Frame;
using automaton::GpuBackend;
using automaton::Outcome;
using automaton::Results;

// From ordinary memory to ordinary memory, as in the service.
class HostWay : public Way {
 public:
  HostWay(std::shared_ptr<automaton::Backend> backend, int thread_count)
      : Way(std::string(backend->name()), thread_count), backend_(std::move(backend)) {}

  absl::Status Load(absl::Span<const Frame> starts) override {
    starts_ = starts;
    results_ = Results(starts.size());
    return absl::OkStatus();
  }

  absl::Status Run() override {
    return backend_->Evolve(starts_, absl::MakeSpan(results_.ends),
                            absl::MakeSpan(results_.outcomes), {});
  }

  absl::StatusOr<Results> Unload() override { return std::move(results_); }

 private:
  const std::shared_ptr<automaton::Backend> backend_;
  absl::Span<const Frame> starts_;
  Results results_{0};
};

// From pinned memory to pinned memory.
class PinnedWay : public Way {
 public:
  explicit PinnedWay(std::shared_ptr<GpuBackend> backend)
      : Way("gpu_pinned", 1), backend_(std::move(backend)) {}

  absl::Status Load(absl::Span<const Frame> starts) override {
    ABSL_RETURN_IF_ERROR(gpu::Allocate(gpu::Memory::kPinnedHost, starts.size(), starts_));
    std::ranges::copy(starts, starts_.get());
    results_ = Results(starts.size());
    return gpu::Allocate(gpu::Memory::kPinnedHost, starts.size(), ends_);
  }

  absl::Status Run() override {
    const size_t size = results_.ends.size();
    return backend_->EvolvePinned({starts_.get(), size}, {ends_.get(), size},
                                  absl::MakeSpan(results_.outcomes), {});
  }

  absl::StatusOr<Results> Unload() override {
    std::copy_n(ends_.get(), results_.ends.size(), results_.ends.begin());
    return std::move(results_);
  }

 private:
  const std::shared_ptr<GpuBackend> backend_;
  gpu::Buffer<Frame> starts_;
  gpu::Buffer<Frame> ends_;
  Results results_{0};
};

// A batch that starts and ends in the device's memory.
struct DeviceBatch {
  absl::Status Load(absl::Span<const Frame> frames) {
    size = static_cast<int>(frames.size());
    ABSL_ASSIGN_OR_RETURN(stream, gpu::CreateStream());
    ABSL_RETURN_IF_ERROR(gpu::Allocate(gpu::Memory::kDevice, size, starts));
    ABSL_RETURN_IF_ERROR(gpu::Allocate(gpu::Memory::kDevice, size, ends));
    ABSL_RETURN_IF_ERROR(gpu::Allocate(gpu::Memory::kDevice, size, outcomes));
    ABSL_RETURN_IF_ERROR(gpu::Upload(starts.get(), frames.data(), size, stream));
    return gpu::Wait(stream);
  }

  absl::StatusOr<Results> Unload() const {
    Results results(size);
    ABSL_RETURN_IF_ERROR(gpu::Download(results.ends.data(), ends.get(), size, stream));
    ABSL_RETURN_IF_ERROR(gpu::Download(results.outcomes.data(), outcomes.get(), size, stream));
    ABSL_RETURN_IF_ERROR(gpu::Wait(stream));
    return results;
  }

  int size = 0;
  gpu::OwnedStream stream;
  gpu::Buffer<Frame> starts;
  gpu::Buffer<Frame> ends;
  gpu::Buffer<Outcome> outcomes;
};

class ResidentWay : public Way {
 public:
  ResidentWay() : Way("gpu_resident", 1) {}

  absl::Status Load(absl::Span<const Frame> starts) override {
    ABSL_RETURN_IF_ERROR(batch_.Load(starts));
    return gpu::Allocate(gpu::Memory::kDevice, starts.size(), histories_);
  }

  absl::Status Run() override {
    const gpu::EvolveJob job{.count = batch_.size,
                             .starts = batch_.starts.get(),
                             .histories = histories_.get(),
                             .ends = batch_.ends.get(),
                             .outcomes = batch_.outcomes.get()};
    ABSL_RETURN_IF_ERROR(gpu::ToStatus(gpu::BuiltInRuntime()->Evolve(job, batch_.stream.get())));
    return gpu::Wait(batch_.stream);
  }

  absl::StatusOr<Results> Unload() override { return batch_.Unload(); }

 private:
  DeviceBatch batch_;
  gpu::Buffer<gpu::RoleHistory> histories_;
};

// Resident too.
class TwoLaunchWay : public Way {
 public:
  TwoLaunchWay() : Way("gpu_two_launch", 1) {}

  absl::Status Load(absl::Span<const Frame> starts) override {
    ABSL_RETURN_IF_ERROR(batch_.Load(starts));
    ABSL_RETURN_IF_ERROR(gpu::Allocate(gpu::Memory::kDevice, 2 * starts.size(), in_turn_));
    ABSL_RETURN_IF_ERROR(gpu::Allocate(gpu::Memory::kDevice, 1, converged_on_device_));
    return gpu::Allocate(gpu::Memory::kPinnedHost, 1, converged_);
  }

  absl::Status Run() override {
    constexpr int kTicksPerLook = 4;  // Waiting after every tick would make it needlessly slow.
    const gpu::OwnedStream& stream = batch_.stream;
    BaselineTick job{.frame_count = batch_.size,
                     .before = batch_.starts.get(),
                     .ends = batch_.ends.get(),
                     .outcomes = batch_.outcomes.get(),
                     .converged_count = converged_on_device_.get()};
    *converged_ = 0;
    ABSL_RETURN_IF_ERROR(gpu::Upload(job.converged_count, converged_.get(), 1, stream));
    while (*converged_ < batch_.size && job.tick < automaton::Limits().max_tick_count) {
      for (int i = 0; i < kTicksPerLook; ++i) {
        job.after = in_turn_.get() + ++job.tick % 2 * batch_.size;
        ABSL_RETURN_IF_ERROR(gpu::ToStatus(LaunchBaselineTick(job, stream.get())));
        job.before = job.after;
      }
      ABSL_RETURN_IF_ERROR(gpu::Download(converged_.get(), job.converged_count, 1, stream));
      ABSL_RETURN_IF_ERROR(gpu::Wait(stream));
    }
    return absl::OkStatus();
  }

  absl::StatusOr<Results> Unload() override { return batch_.Unload(); }

 private:
  DeviceBatch batch_;
  gpu::Buffer<Frame> in_turn_;  // Two batches, for odd and even ticks.
  gpu::Buffer<int> converged_on_device_;
  gpu::Buffer<int> converged_;
};

}  // namespace

absl::StatusOr<std::vector<std::unique_ptr<Way>>> MakeWays(bool with_gpu, int thread_count) {
  std::vector<std::unique_ptr<Way>> ways;
  ways.push_back(std::make_unique<HostWay>(std::make_shared<automaton::ScalarBackend>(), 1));
  int last = 0;
  for (const int count : {1, std::min(2, thread_count), thread_count}) {
    if (count == std::exchange(last, count)) continue;
    ways.push_back(
        std::make_unique<HostWay>(std::make_shared<automaton::SimdBackend>(count), count));
  }
  if (!with_gpu) return ways;

  ABSL_ASSIGN_OR_RETURN(const std::shared_ptr<GpuBackend> backend, GpuBackend::Create({}));
  ways.push_back(std::make_unique<TwoLaunchWay>());
  ways.push_back(std::make_unique<ResidentWay>());
  ways.push_back(std::make_unique<PinnedWay>(backend));
  ways.push_back(std::make_unique<HostWay>(backend, 1));
  return ways;
}

}  // namespace misa::memory
