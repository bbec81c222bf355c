#include "services/ingestion/queries/study_metrics.h"

#include <vector>

#include "absl/log/absl_log.h"

namespace misa::ingestion {

void CollectStudyMetrics(storage::Database& database, metrics::Samples& samples) {
  const absl::StatusOr<std::vector<storage::Row>> rows =
      database.Read([](storage::Transaction& sql) {
        return sql.Query(
            "SELECT s.id, s.name, COUNT(a.uid), SUM(a.fix_count), MAX(a.last_fix_ms) "
            "FROM studies s LEFT JOIN animals a ON a.study_id = s.id AND a.fix_count > 0 "
            "GROUP BY s.id, s.name");
      });
  if (!rows.ok()) {
    ABSL_LOG(ERROR) << "Cannot read the studies' metrics: " << rows.status().message();
    return;
  }
  for (const storage::Row& row : *rows) {
    const metrics::Labels study = {{"study_id", row.Text(0)}, {"study", row.Text(1)}};
    samples.Add("misa_study_info", "Gives the name that goes with a study's id.", study, 1);
    samples.Add("misa_study_animals", "Animals that have a usable fix.", study, row.Int(2));
    samples.Add("misa_study_fixes", "Usable fixes.", study, row.Int(3));
    if (row.IsNull(4)) continue;
    samples.Add("misa_study_last_fix_timestamp_seconds", "The time of the latest usable fix.",
                study, row.Int(4) / 1e3);
  }
}

}  // namespace misa::ingestion
