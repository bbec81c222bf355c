#include "services/memory/automaton/gpu/backend.h"

#include <algorithm>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/memory/memory.h"

namespace misa::automaton {

template <typename T>
absl::Status GpuBackend::Mirrored<T>::Allocate(size_t count) {
  ABSL_RETURN_IF_ERROR(gpu::Allocate(gpu::Memory::kPinnedHost, count, host));
  return gpu::Allocate(gpu::Memory::kDevice, count, device);
}

absl::StatusOr<std::unique_ptr<GpuBackend>> GpuBackend::Create(const Options& options) {
  if (gpu::BuiltInRuntime() == nullptr) {
    return FailedPrecondition("NO_GPU_BUILD",
                              "This build is for the CPU only. Configure it with MISA_GPU.");
  }
  const int size = options.part_size;
  auto backend = absl::WrapUnique(new GpuBackend(size));
  backend->channels_.resize(options.stream_count);
  for (Channel& channel : backend->channels_) {
    ABSL_ASSIGN_OR_RETURN(channel.stream, gpu::CreateStream());
    ABSL_RETURN_IF_ERROR(channel.frames.Allocate(size));
    ABSL_RETURN_IF_ERROR(channel.outcomes.Allocate(size));
    ABSL_RETURN_IF_ERROR(channel.vectors.Allocate(size * kMaxVectorLength / 2));
    ABSL_RETURN_IF_ERROR(channel.fingerprints.Allocate(size));
    ABSL_RETURN_IF_ERROR(gpu::Allocate(gpu::Memory::kDevice, size, channel.histories));
  }
  return backend;
}

absl::Status GpuBackend::RunInParts(int count, absl::FunctionRef<absl::Status(const Part&)> start,
                                    absl::FunctionRef<void(const Part&)> finish) const {
  absl::Cleanup drain = [this] {
    for (const Channel& channel : channels_) gpu::Wait(channel.stream).IgnoreError();
  };
  const int part_count = (count + part_size_ - 1) / part_size_;
  const int depth = static_cast<int>(channels_.size());
  const auto part = [&](int index) {
    const int first = index * part_size_;
    return Part{channels_[index % depth], first, std::min(part_size_, count - first)};
  };
  for (int started = 0, finished = 0; finished < part_count; ++finished) {
    while (started < std::min(part_count, finished + depth)) {
      ABSL_RETURN_IF_ERROR(start(part(started++)));
    }
    ABSL_RETURN_IF_ERROR(gpu::Wait(part(finished).channel.stream));
    finish(part(finished));
  }
  std::move(drain).Cancel();
  return absl::OkStatus();
}

absl::Status GpuBackend::StartEvolving(const Part& part, const Frame* pinned_starts,
                                       Frame* pinned_ends, const Limits& limits) {
  const Channel& channel = part.channel;
  Frame* frames = channel.frames.device.get();
  const gpu::EvolveJob job{.count = part.count,
                           .starts = frames,
                           .histories = channel.histories.get(),
                           .ends = frames,
                           .outcomes = channel.outcomes.device.get(),
                           .limits = limits};
  ABSL_RETURN_IF_ERROR(gpu::Upload(frames, pinned_starts, part.count, channel.stream));
  ABSL_RETURN_IF_ERROR(gpu::ToStatus(gpu::BuiltInRuntime()->Evolve(job, channel.stream.get())));
  ABSL_RETURN_IF_ERROR(gpu::Download(pinned_ends, frames, part.count, channel.stream));
  return gpu::Download(channel.outcomes.host.get(), job.outcomes, part.count, channel.stream);
}

absl::Status GpuBackend::Evolve(absl::Span<const Frame> starts, absl::Span<Frame> ends,
                                absl::Span<Outcome> outcomes, const Limits& limits) const {
  const absl::MutexLock lock(mutex_);
  return RunInParts(
      starts.size(),
      [&](const Part& part) {
        Frame* pinned = part.channel.frames.host.get();
        std::copy_n(&starts[part.first], part.count, pinned);
        return StartEvolving(part, pinned, pinned, limits);
      },
      [&](const Part& part) {
        std::copy_n(part.channel.frames.host.get(), part.count, &ends[part.first]);
        std::copy_n(part.channel.outcomes.host.get(), part.count, &outcomes[part.first]);
      });
}

absl::Status GpuBackend::EvolvePinned(absl::Span<const Frame> starts, absl::Span<Frame> ends,
                                      absl::Span<Outcome> outcomes, const Limits& limits) const {
  const absl::MutexLock lock(mutex_);
  return RunInParts(
      starts.size(),
      [&](const Part& part) {
        return StartEvolving(part, &starts[part.first], &ends[part.first], limits);
      },
      [&](const Part& part) {
        std::copy_n(part.channel.outcomes.host.get(), part.count, &outcomes[part.first]);
      });
}

absl::Status GpuBackend::UploadWeights(int pair_count) const {
  if (pair_count <= weights_.pair_count) return absl::OkStatus();
  const auto projection = Projection::Covering(pair_count);
  const size_t size = size_t{kCellCount} * projection->pair_count();
  const gpu::OwnedStream& stream = channels_.front().stream;
  Weights weights{.pair_count = projection->pair_count()};
  ABSL_RETURN_IF_ERROR(gpu::Allocate(gpu::Memory::kDevice, size, weights.device));
  ABSL_RETURN_IF_ERROR(gpu::Upload(weights.device.get(), projection->weights(0, 0), size, stream));
  ABSL_RETURN_IF_ERROR(gpu::Wait(stream));
  weights_ = std::move(weights);
  return absl::OkStatus();
}

absl::Status GpuBackend::StartFingerprints(const Part& part, const UnitVectors& vectors,
                                           const Weights& weights) {
  const Channel& channel = part.channel;
  const gpu::ProjectJob project{.count = part.count,
                                .vectors = channel.vectors.device.get(),
                                .pair_count = vectors.pair_count(),
                                .weights = weights.device.get(),
                                .weight_pair_count = weights.pair_count,
                                .frames = channel.frames.device.get()};
  const gpu::EvolveJob evolve{.count = part.count,
                              .starts = project.frames,
                              .histories = channel.histories.get(),
                              .fingerprints = channel.fingerprints.device.get()};
  const int size = part.count * vectors.pair_count();
  std::copy_n(vectors[part.first], size, channel.vectors.host.get());
  ABSL_RETURN_IF_ERROR(
      gpu::Upload(channel.vectors.device.get(), channel.vectors.host.get(), size, channel.stream));
  const gpu::Runtime& runtime = *gpu::BuiltInRuntime();
  ABSL_RETURN_IF_ERROR(gpu::ToStatus(runtime.Project(project, channel.stream.get())));
  ABSL_RETURN_IF_ERROR(gpu::ToStatus(runtime.Evolve(evolve, channel.stream.get())));
  return gpu::Download(channel.fingerprints.host.get(), evolve.fingerprints, part.count,
                       channel.stream);
}

absl::Status GpuBackend::TakeFingerprints(const UnitVectors& vectors,
                                          absl::Span<Fingerprint> fingerprints) const {
  const absl::MutexLock lock(mutex_);
  ABSL_RETURN_IF_ERROR(UploadWeights(vectors.pair_count()));
  const Weights& weights = weights_;
  return RunInParts(
      vectors.size(), [&](const Part& part) { return StartFingerprints(part, vectors, weights); },
      [&](const Part& part) {
        std::copy_n(part.channel.fingerprints.host.get(), part.count, &fingerprints[part.first]);
      });
}

}  // namespace misa::automaton
