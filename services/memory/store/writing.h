// Stores memories in two steps, of which only the second needs a transaction.

#ifndef MISA_SERVICES_MEMORY_STORE_WRITING_H_
#define MISA_SERVICES_MEMORY_STORE_WRITING_H_

#include <cstdint>
#include <string_view>
#include <vector>

#include "absl/time/time.h"

#include "common/base/status.h"
#include "services/memory/automaton/engine.h"
#include "services/memory/store/records.h"

namespace misa::memory {

// Memories with their keys and fingerprints, but no numbers yet.
struct Draft {
  std::vector<Record> records;
  int dimension_count = 0;
  std::string_view backend;
};

absl::StatusOr<Draft> Prepare(const automaton::Engine& engine, std::vector<v1::Memory> memories);

// Returns the numbers of those that were new or had changed. Refuses to add more than `room`
// vectors.
absl::StatusOr<std::vector<int64_t>> Commit(records::Sql& sql, const CollectionName& name,
                                            Draft draft, absl::Time now, int64_t room);

// Fails unless a vector of `given` numbers fits among those of `expected`. A count of 0 fits any.
absl::Status CheckDimensions(int expected, int given);

}  // namespace misa::memory

#endif  // MISA_SERVICES_MEMORY_STORE_WRITING_H_
