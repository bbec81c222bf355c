#include "services/ingestion/queries/fix_revision.h"

#include <array>

namespace misa::ingestion {

absl::Status IndexFixChanges(storage::Database& database) {
  constexpr std::array<std::string_view, 1> kSteps = {
      "CREATE INDEX fix_changes ON changes (study_id, revision) WHERE start_ms <= end_ms;"};
  return database.Migrate("fix_changes", kSteps);
}

absl::StatusOr<int64_t> ReadFixRevision(storage::Transaction& sql, std::string_view study_id) {
  ABSL_ASSIGN_OR_RETURN(
      const std::optional<storage::Row> row,
      sql.QueryRow("SELECT revision FROM changes WHERE study_id = $1 AND start_ms <= end_ms "
                   "ORDER BY revision DESC LIMIT 1",
                   study_id));
  return row ? row->Int(0) : 0;
}

}  // namespace misa::ingestion
