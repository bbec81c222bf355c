#ifndef MISA_COMMON_DEVICE_BATCH_LIMIT_H_
#define MISA_COMMON_DEVICE_BATCH_LIMIT_H_

#include "absl/base/thread_annotations.h"
#include "absl/functional/function_ref.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/clock.h"

#include "common/base/status.h"
#include "common/device/profiles.h"

namespace misa {

// The error with which work says that its device has no memory left.
absl::Status OutOfDeviceMemory(std::string_view detail);

// How many items go to a device at once. The limit starts at a profile's cap and halves whenever
// memory runs out. It doubles again after a quiet minute, since the memory may have been another
// process's. Thread-safe.
class BatchLimit {
 public:
  using Clock = absl::Time (*)();

  explicit BatchLimit(const Profile& profile, Clock clock = absl::Now);

  // The one for this process's device, which SetUpDevice() resets to its profile.
  static BatchLimit& OfProcess();
  void Reset(const Profile& profile);

  // Calls `work`, which must handle all `item_count` items in parts of at most `part_size`. After
  // OutOfDeviceMemory() it is called again with smaller parts, so it must start afresh each time.
  // That error is returned only once a single item does not fit.
  using Work = absl::FunctionRef<absl::Status(int part_size)>;
  absl::Status Run(int item_count, Work work);

  // The same for one step of training, which has at least the profile's accumulation steps.
  absl::Status RunTrainingStep(int item_count, Work work);

 private:
  int Current();
  void ShrinkTo(int limit);

  const Clock clock_;
  absl::Mutex mutex_;
  Profile profile_ ABSL_GUARDED_BY(mutex_);
  int limit_ ABSL_GUARDED_BY(mutex_);
  absl::Time change_time_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace misa

#endif  // MISA_COMMON_DEVICE_BATCH_LIMIT_H_
