#ifndef MISA_COMMON_TRAINING_MODEL_CACHE_H_
#define MISA_COMMON_TRAINING_MODEL_CACHE_H_

#include <cstdint>
#include <list>
#include <map>
#include <memory>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"

#include "common/base/metrics.h"
#include "common/base/status.h"

namespace misa::training {

// Keeps models in memory within a budget of bytes. The one that has gone unused for longest leaves
// first, and lives on for the requests that still hold it. The newest always stays, even if it
// exceeds the budget alone. Thread-safe.
class ModelCache {
 public:
  // A key must stand for one model for ever.
  struct Key {
    std::string study_id;
    int version = 0;
    std::string variant;  // Whatever else tells two models apart.

    auto operator<=>(const Key&) const = default;
  };

  // A cache holds models of one type, which its owner knows.
  struct Loaded {
    std::shared_ptr<const void> model;
    int64_t bytes = 0;
  };

  struct Resident {
    Key key;
    absl::Time use_time;
  };

  // `kind` labels its metrics.
  ModelCache(const std::string& kind, int64_t budget_bytes);

  // Callers that want the same key wait for one `load`, and hold up no others. An error is not
  // remembered, so the next caller tries again.
  absl::StatusOr<std::shared_ptr<const void>> Get(const Key& key,
                                                  absl::FunctionRef<absl::StatusOr<Loaded>()> load);

  // Whether any of the study's models is here, or being loaded.
  bool Holds(const std::string& study_id) const;

  // A model that is being loaded goes to those who wait for it, and is not kept.
  void DropIf(absl::FunctionRef<bool(const Resident&)> is_unwanted);

  // How many models have left so far, for any reason.
  int64_t departure_count() const;

 private:
  struct Slot {
    absl::Mutex mutex;  // Held during the load.
    std::shared_ptr<const void> model ABSL_GUARDED_BY(mutex);
    bool failed ABSL_GUARDED_BY(mutex) = false;  // If so, it is no longer in the cache.
  };
  struct Entry : Resident {
    std::shared_ptr<Slot> slot = std::make_shared<Slot>();
    int64_t bytes = 0;  // 0 until it is loaded.
  };
  using Entries = std::list<Entry>;

  std::shared_ptr<Slot> Use(const Key& key);
  // Accounts for a load that has ended, and makes room for its model.
  void Settle(const Key& key, const Slot& slot, const absl::StatusOr<Loaded>& loaded);
  // `leaving` is to be destroyed with the lock released, since freeing a model takes a while.
  void Remove(Entries::iterator entry, Entries& leaving) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void Collect(metrics::Samples& samples) const;

  const metrics::Labels labels_;
  const int64_t budget_bytes_;
  prometheus::Counter& evictions_;
  prometheus::Histogram& load_seconds_;

  mutable absl::Mutex mutex_;
  Entries entries_ ABSL_GUARDED_BY(mutex_);  // The most recently used is last.
  std::map<Key, Entries::iterator> index_ ABSL_GUARDED_BY(mutex_);
  int64_t bytes_ ABSL_GUARDED_BY(mutex_) = 0;
  int64_t departure_count_ ABSL_GUARDED_BY(mutex_) = 0;

  const metrics::Collector collector_;  // Last, so that no scrape outlives the rest.
};

}  // namespace misa::training

#endif  // MISA_COMMON_TRAINING_MODEL_CACHE_H_
