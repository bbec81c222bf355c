// Background threads that work off what a database says is due.

#ifndef MISA_COMMON_BASE_WORKER_H_
#define MISA_COMMON_BASE_WORKER_H_

#include <condition_variable>
#include <cstdint>
#include <functional>
#include <mutex>
#include <stop_token>
#include <string>
#include <thread>

#include "absl/container/flat_hash_set.h"
#include "absl/functional/function_ref.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"
#include "absl/types/span.h"

#include "common/base/status.h"

namespace misa {

// Tells waiting threads that there may be something new. Read count() before looking, and wait with
// it afterwards: no ring in between is then missed. Thread-safe.
class Bell {
 public:
  int64_t count() const;
  void Ring();
  void WaitPast(int64_t count, absl::Duration timeout, const std::stop_token& stop) const;

 private:
  mutable std::mutex mutex_;
  mutable std::condition_variable_any rung_;
  int64_t count_ = 0;
};

// A thread that repeats a step. After one that found nothing to do, or failed, it waits for the
// bell or for a second. Destroying it requests a stop, and waits for the step to end.
class Worker {
 public:
  // Returns whether there may be more to do.
  using Step = std::function<absl::StatusOr<bool>(const std::stop_token&)>;

  // `task` completes "Cannot ..." in the log. `bell` must outlive the worker.
  Worker(std::string task, const Bell& bell, Step step);

 private:
  std::jthread thread_;
};

// Keeps workers from taking up the same thing at once. Thread-safe.
class Claims {
 public:
  // Runs `work` on the first of `keys` that no other thread has, and returns whether there was one.
  // Another thread may have finished with that key just before, so `work` must look at it afresh.
  absl::StatusOr<bool> WorkOnOne(absl::Span<const std::string> keys,
                                 absl::FunctionRef<absl::Status(const std::string&)> work);

 private:
  absl::Mutex mutex_;
  absl::flat_hash_set<std::string> taken_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace misa

#endif  // MISA_COMMON_BASE_WORKER_H_
