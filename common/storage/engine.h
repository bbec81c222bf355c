// What the implementations of Database share.

#ifndef MISA_COMMON_STORAGE_ENGINE_H_
#define MISA_COMMON_STORAGE_ENGINE_H_

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/synchronization/mutex.h"

#include "common/storage/database.h"

namespace misa::storage {

// Runs `body` between two statements, and rolls back if anything fails.
absl::Status RunBetween(Transaction& connection, const std::string& begin,
                        absl::FunctionRef<absl::Status(Transaction&)> body, const std::string& end);

// Refuses text that PostgreSQL cannot hold. SQLite could, but its data must be able to move there.
absl::Status CheckTexts(absl::Span<const Parameter> parameters);

// The rows are of a table's name, a column's name and whether that holds bytes, table by table.
absl::StatusOr<std::vector<Table>> ToTables(const absl::StatusOr<std::vector<Row>>& rows);

// Locks among the threads of one process. Thread-safe.
class LocalLocks {
 public:
  // Null if the name is held.
  std::unique_ptr<Lock> TryLock(const std::string& name);

 private:
  class Held;

  absl::Mutex mutex_;
  absl::flat_hash_set<std::string> taken_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace misa::storage

#endif  // MISA_COMMON_STORAGE_ENGINE_H_
