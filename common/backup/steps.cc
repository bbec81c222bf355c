#include "common/backup/steps.h"

#include "common/storage/postgres.h"

namespace misa::backup {

absl::StatusOr<std::vector<MigrationStep>> ReadSteps(storage::Transaction& sql) {
  ABSL_ASSIGN_OR_RETURN(
      const std::vector<storage::Row> rows,
      sql.Query("SELECT component, version, script FROM schema_steps ORDER BY position"));
  std::vector<MigrationStep> steps;
  steps.reserve(rows.size());
  for (const storage::Row& row : rows) steps.push_back({row.Text(0), row.Int(1), row.Text(2)});
  return steps;
}

absl::Status RunSteps(storage::Transaction& sql, Engine engine,
                      absl::Span<const MigrationStep> steps) {
  for (const MigrationStep& step : steps) {
    if (engine == Engine::kSqlite && storage::IsForPostgresAlone(step.script)) continue;
    ABSL_RETURN_IF_ERROR(sql.ExecuteScript(step.script));
  }
  return absl::OkStatus();
}

}  // namespace misa::backup
