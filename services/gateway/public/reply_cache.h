#ifndef MISA_SERVICES_GATEWAY_PUBLIC_REPLY_CACHE_H_
#define MISA_SERVICES_GATEWAY_PUBLIC_REPLY_CACHE_H_

#include <cstdint>
#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"

namespace misa::gateway {

// The serialised responses of one call.
using Reply = std::vector<std::string>;

// Keeps replies for a short while, and drops the oldest when it is full. Thread-safe.
class ReplyCache {
 public:
  struct Options {
    absl::Duration life = absl::Seconds(30);
    size_t max_bytes = 64 << 20;
  };

  explicit ReplyCache(const Options& options) : options_(options) {}

  // Null if there is none.
  std::shared_ptr<const Reply> Find(const std::string& key, absl::Time now) const;

  // Read it before asking for a reply, and give it to Store().
  int64_t generation() const;

  // Does nothing if Clear() was called since `generation`, as the reply may be from before.
  void Store(const std::string& key, Reply reply, int64_t generation, absl::Time now);

  void Clear();

  size_t size_bytes() const;

 private:
  struct Entry {
    std::shared_ptr<const Reply> reply;
    absl::Time end_time;
    size_t size_bytes = 0;
  };

  const Options options_;
  mutable absl::Mutex mutex_;
  absl::flat_hash_map<std::string, Entry> entries_ ABSL_GUARDED_BY(mutex_);
  std::deque<std::string> keys_by_age_ ABSL_GUARDED_BY(mutex_);
  size_t size_bytes_ ABSL_GUARDED_BY(mutex_) = 0;
  int64_t generation_ ABSL_GUARDED_BY(mutex_) = 0;
};

}  // namespace misa::gateway

#endif  // MISA_SERVICES_GATEWAY_PUBLIC_REPLY_CACHE_H_
