// The imports that can be undone, read and written within the caller's transaction.

#ifndef MISA_SERVICES_INGESTION_STORAGE_IMPORT_LOG_H_
#define MISA_SERVICES_INGESTION_STORAGE_IMPORT_LOG_H_

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/status.h"
#include "services/ingestion/storage/catalog.h"

namespace misa::ingestion {

inline constexpr int kUndoDays = 30;

struct ImportRecord {
  int64_t number = 0;  // Rises within a study. The rows that it added or altered carry it.
  int64_t time_ms = 0;
  std::string source;
  int64_t row_count = 0;
  int64_t stored_count = 0;
  double max_speed_kmh = 0;  // The study's, afterwards.
  double prior_max_speed_kmh = 0;
};

// What an import did to one animal.
struct ImportTrace {
  std::string animal_uid;
  TimeRange times;  // Of the rows that it brought, or all times if it changed the record.
  bool made_animal = false;
  std::optional<AnimalRecord> prior_record;  // If it changed the record; see Pack().
  std::vector<std::string> prior_chunks;     // The rows that it altered, as they were.
};

struct ImportEffects {
  std::vector<ImportTrace> traces;
  std::map<std::string, std::optional<Attributes>> prior_tags;  // Absent for a tag that it made.
};

namespace import_log {

// Holds the traces' chunks, which must be loose, and forgets the imports older than kUndoDays.
absl::Status Add(Sql& sql, const StudyRecord& study, const ImportRecord& import,
                 const ImportEffects& effects);

// Those before `end_number`, the latest first.
absl::StatusOr<std::vector<ImportRecord>> List(Sql& sql, const StudyRecord& study,
                                               int64_t end_number, int64_t most_count);

// By its number in decimal. Fails with IMPORT_NOT_FOUND.
absl::StatusOr<ImportRecord> Get(Sql& sql, const StudyRecord& study, std::string_view id);

// Leaves out the animals that have been deleted since.
absl::StatusOr<ImportEffects> LoadEffects(Sql& sql, const StudyRecord& study, int64_t number);

// The later imports, latest first, whose traces overlap this one's or that changed a tag that it
// changed.
absl::StatusOr<std::vector<int64_t>> ListBuiltOn(Sql& sql, const StudyRecord& study,
                                                 int64_t number);

absl::Status Delete(Sql& sql, const StudyRecord& study, int64_t number);

}  // namespace import_log
}  // namespace misa::ingestion

#endif  // MISA_SERVICES_INGESTION_STORAGE_IMPORT_LOG_H_
