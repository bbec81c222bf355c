#ifndef MISA_SERVICES_GATEWAY_OPEN_REQUESTS_H_
#define MISA_SERVICES_GATEWAY_OPEN_REQUESTS_H_

#include <functional>
#include <stop_token>
#include <thread>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/synchronization/mutex.h"

#include "common/base/sleep.h"

namespace misa::gateway {

// Requests under way. Thread-safe. It cancels those that are abandoned, since a thread that waits
// for a backend or for a client cannot notice that by itself.
class OpenRequests {
 public:
  // Keeps one request on the list.
  class Entry {
   public:
    Entry(OpenRequests& list, std::function<bool()> is_abandoned)
        : list_(list), is_abandoned_(std::move(is_abandoned)) {
      const absl::MutexLock lock(list_.mutex_);
      list_.entries_.insert(this);
    }
    ~Entry() {
      const absl::MutexLock lock(list_.mutex_);
      list_.entries_.erase(this);
    }
    std::stop_token cancellation() const { return cancel_.get_token(); }

   private:
    friend OpenRequests;
    OpenRequests& list_;
    const std::function<bool()> is_abandoned_;
    std::stop_source cancel_;
  };

  // Waits until there are none, or cancels them at `deadline`.
  void Drain(absl::Time deadline) {
    const auto none = [this] {
      mutex_.AssertReaderHeld();
      return entries_.empty();
    };
    const absl::MutexLock lock(mutex_);
    mutex_.AwaitWithDeadline(absl::Condition(&none), deadline);
    for (Entry* entry : entries_) entry->cancel_.request_stop();
  }

 private:
  absl::Mutex mutex_;
  absl::flat_hash_set<Entry*> entries_ ABSL_GUARDED_BY(mutex_);
  std::jthread watcher_{[this](const std::stop_token& stop) {
    while (SleepUnlessStopped(absl::Milliseconds(500), stop)) {
      const absl::MutexLock lock(mutex_);
      for (Entry* entry : entries_) {
        if (entry->is_abandoned_()) entry->cancel_.request_stop();
      }
    }
  }};
};

}  // namespace misa::gateway

#endif  // MISA_SERVICES_GATEWAY_OPEN_REQUESTS_H_
