#include "services/ingestion/storage/import_log.h"

#include <limits>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/time/time.h"

#include "common/base/random_id.h"
#include "services/ingestion/rows/text.h"
#include "services/ingestion/storage/packing.h"

namespace misa::ingestion::import_log {
namespace {

absl::Status AddTrace(Sql& sql, const StudyRecord& study, int64_t number,
                      const ImportTrace& trace) {
  const std::string id = RandomId();
  const std::string record = trace.prior_record ? Pack(*trace.prior_record) : "";
  ABSL_RETURN_IF_ERROR(
      sql.Execute("INSERT INTO import_traces VALUES ($1, $2, $3, $4, $5, $6, $7, $8)", id, study.id,
                  number, trace.animal_uid, trace.times.start_ms, trace.times.end_ms,
                  trace.made_animal, storage::Blob{record}));
  for (const std::string& chunk : trace.prior_chunks) {
    ABSL_RETURN_IF_ERROR(
        sql.Execute("UPDATE loose_blobs SET held_by = $1 WHERE id = $2", id, chunk));
  }
  return absl::OkStatus();
}

absl::StatusOr<ImportTrace> LoadTrace(Sql& sql, const storage::Row& row) {
  ImportTrace trace{
      .animal_uid = row.Text(1), .times = {row.Int(2), row.Int(3)}, .made_animal = row.Int(4) != 0};
  if (!row.Text(5).empty()) trace.prior_record = UnpackAnimal(row.Text(5));
  ABSL_ASSIGN_OR_RETURN(const auto chunks,
                        sql.Query("SELECT id FROM loose_blobs WHERE held_by = $1", row.Text(0)));
  for (const storage::Row& chunk : chunks) trace.prior_chunks.push_back(chunk.Text(0));
  return trace;
}

}  // namespace

absl::Status Add(Sql& sql, const StudyRecord& study, const ImportRecord& import,
                 const ImportEffects& effects) {
  // By number, so that a clock that went back cannot drop an import that another rests under.
  ABSL_RETURN_IF_ERROR(sql.Execute(
      "DELETE FROM imports WHERE study_id = $1 AND number <= "
      "(SELECT MAX(number) FROM imports WHERE study_id = $1 AND time_ms < $2)",
      study.id, import.time_ms - absl::ToInt64Milliseconds(absl::Hours(24 * kUndoDays))));
  ABSL_RETURN_IF_ERROR(sql.Execute("INSERT INTO imports VALUES ($1, $2, $3, $4, $5, $6, $7, $8)",
                                   study.id, import.number, import.time_ms, import.source,
                                   import.row_count, import.stored_count, import.max_speed_kmh,
                                   import.prior_max_speed_kmh));
  for (const ImportTrace& trace : effects.traces) {
    ABSL_RETURN_IF_ERROR(AddTrace(sql, study, import.number, trace));
  }
  for (const auto& [tag, attributes] : effects.prior_tags) {
    ABSL_RETURN_IF_ERROR(sql.Execute("INSERT INTO import_tags VALUES ($1, $2, $3, $4, $5)",
                                     study.id, import.number, tag, !attributes.has_value(),
                                     storage::Blob{Pack(attributes.value_or(Attributes()))}));
  }
  return absl::OkStatus();
}

absl::StatusOr<std::vector<ImportRecord>> List(Sql& sql, const StudyRecord& study,
                                               int64_t end_number, int64_t most_count) {
  ABSL_ASSIGN_OR_RETURN(
      const auto rows,
      sql.Query("SELECT number, time_ms, source, row_count, stored_count, max_speed_kmh, "
                "prior_max_speed_kmh FROM imports WHERE study_id = $1 AND number < $2 "
                "ORDER BY number DESC LIMIT $3",
                study.id, end_number, most_count));
  std::vector<ImportRecord> imports;
  imports.reserve(rows.size());
  for (const storage::Row& row : rows) {
    imports.push_back(
        {row.Int(0), row.Int(1), row.Text(2), row.Int(3), row.Int(4), row.Real(5), row.Real(6)});
  }
  return imports;
}

absl::StatusOr<ImportRecord> Get(Sql& sql, const StudyRecord& study, std::string_view id) {
  if (int64_t number = 0;
      absl::SimpleAtoi(id, &number) && number < std::numeric_limits<int64_t>::max()) {
    ABSL_ASSIGN_OR_RETURN(std::vector<ImportRecord> found, List(sql, study, number + 1, 1));
    if (!found.empty() && found.front().number == number) return std::move(found.front());
  }
  return NotFound("IMPORT_NOT_FOUND",
                  absl::StrCat("The study ", Quoted(study.name), " has no import ", Quoted(id),
                               " to undo. `misa imports` lists those that it has."));
}

absl::StatusOr<ImportEffects> LoadEffects(Sql& sql, const StudyRecord& study, int64_t number) {
  ImportEffects effects;
  ABSL_ASSIGN_OR_RETURN(
      const auto traces,
      sql.Query("SELECT id, animal_uid, start_ms, end_ms, made_animal, prior_record "
                "FROM import_traces WHERE study_id = $1 AND number = $2",
                study.id, number));
  for (const storage::Row& row : traces) {
    ABSL_ASSIGN_OR_RETURN(effects.traces.emplace_back(), LoadTrace(sql, row));
  }
  ABSL_ASSIGN_OR_RETURN(const auto tags,
                        sql.Query("SELECT tag, made_tag, prior_attributes FROM import_tags "
                                  "WHERE study_id = $1 AND number = $2",
                                  study.id, number));
  for (const storage::Row& row : tags) {
    std::optional<Attributes>& prior = effects.prior_tags[row.Text(0)];
    if (row.Int(1) == 0) prior = UnpackAttributes(row.Text(2));
  }
  return effects;
}

absl::StatusOr<std::vector<int64_t>> ListBuiltOn(Sql& sql, const StudyRecord& study,
                                                 int64_t number) {
  ABSL_ASSIGN_OR_RETURN(
      const auto rows,
      sql.Query("SELECT b.number FROM import_traces a JOIN import_traces b USING (animal_uid) "
                "WHERE a.study_id = $1 AND a.number = $2 AND b.number > $2 "
                "AND b.start_ms <= a.end_ms AND a.start_ms <= b.end_ms "
                "UNION SELECT b.number FROM import_tags a JOIN import_tags b USING (study_id, tag) "
                "WHERE a.study_id = $1 AND a.number = $2 AND b.number > $2 ORDER BY 1 DESC",
                study.id, number));
  std::vector<int64_t> numbers;
  numbers.reserve(rows.size());
  for (const storage::Row& row : rows) numbers.push_back(row.Int(0));
  return numbers;
}

absl::Status Delete(Sql& sql, const StudyRecord& study, int64_t number) {
  return sql.Execute("DELETE FROM imports WHERE study_id = $1 AND number = $2", study.id, number);
}

}  // namespace misa::ingestion::import_log
