#ifndef MISA_SERVICES_MEMORY_AUTOMATON_GPU_BACKEND_H_
#define MISA_SERVICES_MEMORY_AUTOMATON_GPU_BACKEND_H_

#include <memory>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/functional/function_ref.h"
#include "absl/synchronization/mutex.h"

#include "services/memory/automaton/backend.h"
#include "services/memory/automaton/gpu/resources.h"

namespace misa::automaton {

// Cuts a batch into parts and gives them to several streams in turn, so that one part's transfers
// overlap another's ticks. Batches take turns. Failures are GPU_FAILED.
class GpuBackend : public Backend {
 public:
  // The defaults take 46 MB on the device, beside the projection, and pin 26 MB of the host's.
  struct Options {
    int part_size = 128;
    int stream_count = 8;
  };

  // Fails with NO_GPU_BUILD in a build for the CPU only.
  static absl::StatusOr<std::unique_ptr<GpuBackend>> Create(const Options& options);

  std::string_view name() const override { return "gpu"; }

  // After a failure the first few frames may be done. The ends and outcomes of the rest are as
  // they were.
  absl::Status Evolve(absl::Span<const Frame> starts, absl::Span<Frame> ends,
                      absl::Span<Outcome> outcomes, const Limits& limits) const override;

  // The same for frames that are in pinned memory already, which saves copying them there and back.
  absl::Status EvolvePinned(absl::Span<const Frame> starts, absl::Span<Frame> ends,
                            absl::Span<Outcome> outcomes, const Limits& limits) const;

  absl::Status TakeFingerprints(const UnitVectors& vectors,
                                absl::Span<Fingerprint> fingerprints) const override;

 private:
  // One part's items in pinned memory, and on the device.
  template <typename T>
  struct Mirrored {
    absl::Status Allocate(size_t count);

    gpu::Buffer<T> host;
    gpu::Buffer<T> device;
  };

  // A stream, with room for one part.
  struct Channel {
    gpu::OwnedStream stream;
    Mirrored<Frame> frames;
    Mirrored<Outcome> outcomes;
    Mirrored<Pair> vectors;
    Mirrored<Fingerprint> fingerprints;
    gpu::Buffer<gpu::RoleHistory> histories;
  };

  struct Part {
    const Channel& channel;
    int first;
    int count;
  };

  // The projection, as far as the longest vectors so far have needed it.
  struct Weights {
    gpu::Buffer<Pair> device;
    int pair_count = 0;
  };

  explicit GpuBackend(int part_size) : part_size_(part_size) {}

  // `start` queues a part's work, and `finish` collects it once it is done, in order. No work is
  // left running, even after a failure.
  absl::Status RunInParts(int count, absl::FunctionRef<absl::Status(const Part&)> start,
                          absl::FunctionRef<void(const Part&)> finish) const
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  static absl::Status StartEvolving(const Part& part, const Frame* pinned_starts,
                                    Frame* pinned_ends, const Limits& limits);
  static absl::Status StartFingerprints(const Part& part, const UnitVectors& vectors,
                                        const Weights& weights);
  absl::Status UploadWeights(int pair_count) const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  const int part_size_;
  mutable absl::Mutex mutex_;  // Also guards what the channels' buffers hold.
  std::vector<Channel> channels_;
  mutable Weights weights_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace misa::automaton

#endif  // MISA_SERVICES_MEMORY_AUTOMATON_GPU_BACKEND_H_
