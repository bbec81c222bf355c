#include "common/device/batch_limit.h"

#include <algorithm>

#include "absl/base/no_destructor.h"
#include "absl/log/absl_log.h"
#include "absl/strings/str_cat.h"

#include "common/base/metrics.h"

namespace misa {
namespace {

constexpr char kOutOfMemoryReason[] = "DEVICE_OUT_OF_MEMORY";
constexpr absl::Duration kQuietTime = absl::Minutes(1);

prometheus::Counter& OutOfMemoryCount() {
  return metrics::Counter("misa_device_out_of_memory_total",
                          "Batches that did not fit the device.");
}

}  // namespace

absl::Status OutOfDeviceMemory(std::string_view detail) {
  return Error(absl::StatusCode::kResourceExhausted, kOutOfMemoryReason,
               absl::StrCat("The device is out of memory. Try again shortly. ", detail));
}

BatchLimit::BatchLimit(const Profile& profile, Clock clock)
    : clock_(clock), profile_(profile), limit_(profile.batch_cap) {}

BatchLimit& BatchLimit::OfProcess() {
  static absl::NoDestructor<BatchLimit> limit(CpuProfile());
  return *limit;
}

void BatchLimit::Reset(const Profile& profile) {
  OutOfMemoryCount();  // A counter must exist at 0 for its first rise to show.
  const absl::MutexLock lock(mutex_);
  profile_ = profile;
  limit_ = profile.batch_cap;
}

absl::Status BatchLimit::Run(int item_count, Work work) {
  for (int part_size = std::clamp(item_count, 1, Current());; part_size /= 2) {
    absl::Status status = work(part_size);
    if (status.ok() || ReasonOf(status) != kOutOfMemoryReason) return status;
    OutOfMemoryCount().Increment();
    if (part_size == 1) return status;
    ShrinkTo(part_size / 2);
  }
}

absl::Status BatchLimit::RunTrainingStep(int item_count, Work work) {
  absl::ReleasableMutexLock lock(mutex_);
  const int steps = profile_.accumulation_steps;
  lock.Release();
  return Run((item_count + steps - 1) / steps, work);
}

int BatchLimit::Current() {
  const absl::MutexLock lock(mutex_);
  if (limit_ < profile_.batch_cap && clock_() - change_time_ >= kQuietTime) {
    limit_ = std::min(2 * limit_, profile_.batch_cap);
    change_time_ = clock_();
  }
  return limit_;
}

void BatchLimit::ShrinkTo(int limit) {
  ABSL_LOG(WARNING) << "The device ran out of memory, so batches shrink to " << limit;
  const absl::MutexLock lock(mutex_);
  limit_ = std::min(limit_, limit);
  change_time_ = clock_();
}

}  // namespace misa
