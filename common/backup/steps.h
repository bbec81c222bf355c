// The migration steps that a database has had, as Database::Migrate() records them. With them, code
// that knows no service's schema can make its tables as they were at any version.

#ifndef MISA_COMMON_BACKUP_STEPS_H_
#define MISA_COMMON_BACKUP_STEPS_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/types/span.h"

#include "common/base/status.h"
#include "common/storage/database.h"

namespace misa::backup {

struct MigrationStep {
  std::string component;
  int64_t version = 0;  // The one that it leads to.
  std::string script;
};

// In an order in which they are known to work.
absl::StatusOr<std::vector<MigrationStep>> ReadSteps(storage::Transaction& sql);

enum class Engine { kSqlite, kPostgres };

absl::Status RunSteps(storage::Transaction& sql, Engine engine,
                      absl::Span<const MigrationStep> steps);

}  // namespace misa::backup

#endif  // MISA_COMMON_BACKUP_STEPS_H_
