#ifndef MISA_COMMON_BASE_CACHE_H_
#define MISA_COMMON_BASE_CACHE_H_

#include <algorithm>
#include <cstdint>
#include <memory>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "absl/synchronization/mutex.h"

#include "common/base/status.h"

namespace misa {

// Keeps the most recently used values in memory. Thread-safe. A key must stand for one value for
// ever. A value that leaves the cache lives on for the requests that still hold it.
template <typename Value>
class Cache {
 public:
  using Handle = std::shared_ptr<const Value>;

  explicit Cache(size_t capacity) : capacity_(capacity) {}

  // Callers that want the same key wait for one `load`, and hold up no others. An error is not
  // remembered, so the next caller tries again.
  absl::StatusOr<Handle> Get(const std::string& key,
                             absl::FunctionRef<absl::StatusOr<Handle>()> load) {
    const std::shared_ptr<Slot> slot = FindSlot(key);
    const absl::MutexLock lock(slot->mutex);
    if (slot->value == nullptr) {
      ABSL_ASSIGN_OR_RETURN(slot->value, load());
    }
    return slot->value;
  }

  void Clear() {
    const absl::MutexLock lock(mutex_);
    entries_.clear();
  }

 private:
  struct Slot {
    absl::Mutex mutex;
    Handle value ABSL_GUARDED_BY(mutex);
  };
  struct Entry {
    std::shared_ptr<Slot> slot = std::make_shared<Slot>();
    int64_t last_use = 0;
  };

  std::shared_ptr<Slot> FindSlot(const std::string& key) {
    const absl::MutexLock lock(mutex_);
    if (entries_.size() >= capacity_ && !entries_.contains(key)) {
      entries_.erase(std::min_element(
          entries_.begin(), entries_.end(),
          [](const auto& a, const auto& b) { return a.second.last_use < b.second.last_use; }));
    }
    Entry& entry = entries_[key];
    entry.last_use = ++use_count_;
    return entry.slot;
  }

  const size_t capacity_;
  absl::Mutex mutex_;
  absl::flat_hash_map<std::string, Entry> entries_ ABSL_GUARDED_BY(mutex_);
  int64_t use_count_ ABSL_GUARDED_BY(mutex_) = 0;
};

}  // namespace misa

#endif  // MISA_COMMON_BASE_CACHE_H_
