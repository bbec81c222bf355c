// Says which memories each write touched, so that every replica's index can follow. Each function
// works within its caller's transaction.

#ifndef MISA_SERVICES_MEMORY_STORE_INDEX_LOG_H_
#define MISA_SERVICES_MEMORY_STORE_INDEX_LOG_H_

#include <cstdint>
#include <vector>

#include "common/base/status.h"
#include "common/storage/database.h"
#include "services/memory/store/records.h"

namespace misa::memory::index_log {

// Older entries are dropped. An index that has missed one must be read afresh.
inline constexpr int kKeptEntryCount = 10'000;

struct Entry {
  int64_t position = 0;  // From 1, with no gaps.
  CollectionName collection;
  std::vector<int64_t> numbers;  // Written or deleted. None means that the collection has gone.
};

absl::Status Migrate(storage::Database& database);

absl::Status Add(records::Sql& sql, const CollectionName& collection,
                 const std::vector<int64_t>& numbers);

// 0 if there is none.
absl::StatusOr<int64_t> LatestPosition(records::Sql& sql);

// In order.
absl::StatusOr<std::vector<Entry>> ReadAfter(records::Sql& sql, int64_t position);

}  // namespace misa::memory::index_log

#endif  // MISA_SERVICES_MEMORY_STORE_INDEX_LOG_H_
