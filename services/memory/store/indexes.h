#ifndef MISA_SERVICES_MEMORY_STORE_INDEXES_H_
#define MISA_SERVICES_MEMORY_STORE_INDEXES_H_

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/synchronization/mutex.h"

#include "common/base/status.h"
#include "services/memory/store/index.h"
#include "services/memory/store/index_log.h"
#include "services/memory/store/records.h"

namespace misa::memory {

// One replica's index of every collection. It changes only by following the database, so it may be
// behind or ahead of a reader's snapshot. Thread-safe.
class Indexes {
 public:
  // Takes in every write that `sql` sees, which must have written nothing itself. The first call
  // reads all memories.
  absl::Status Follow(records::Sql& sql);

  // As Index::Shortlist(). A collection that does not exist holds nothing.
  std::vector<int64_t> Shortlist(const CollectionName& collection,
                                 const automaton::Fingerprint& query, const Filter& filter,
                                 size_t count, int thread_count) const;

  // Of vectors.
  int64_t size() const;
  std::map<std::string, int64_t> SizesByStudy() const;

 private:
  absl::Status Reload(records::Sql& sql) ABSL_EXCLUSIVE_LOCKS_REQUIRED(follow_mutex_);
  absl::Status Apply(records::Sql& sql, const index_log::Entry& entry);

  absl::Mutex follow_mutex_ ABSL_ACQUIRED_BEFORE(mutex_);
  // Of the last entry of the log that was taken in. Empty until all memories have been read.
  std::optional<int64_t> position_ ABSL_GUARDED_BY(follow_mutex_);

  mutable absl::Mutex mutex_;
  std::map<CollectionName, Index> by_collection_ ABSL_GUARDED_BY(mutex_);
  int64_t size_ ABSL_GUARDED_BY(mutex_) = 0;
};

}  // namespace misa::memory

#endif  // MISA_SERVICES_MEMORY_STORE_INDEXES_H_
