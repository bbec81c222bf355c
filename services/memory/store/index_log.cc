#include "services/memory/store/index_log.h"

#include <array>
#include <string_view>

#include "services/memory/store/blobs.h"

namespace misa::memory::index_log {
namespace {

// The numbers are little-endian words.
constexpr std::array<std::string_view, 1> kLogSchema = {R"sql(
CREATE TABLE index_log (
  position BIGINT PRIMARY KEY,
  study_id TEXT NOT NULL,
  collection TEXT NOT NULL,
  numbers BYTEA NOT NULL);
)sql"};

}  // namespace

absl::Status Migrate(storage::Database& database) {
  return database.Migrate("index_log", kLogSchema);
}

absl::Status Add(records::Sql& sql, const CollectionName& collection,
                 const std::vector<int64_t>& numbers) {
  ABSL_ASSIGN_OR_RETURN(const int64_t latest, LatestPosition(sql));
  ABSL_RETURN_IF_ERROR(sql.Execute("INSERT INTO index_log VALUES ($1, $2, $3, $4)", latest + 1,
                                   collection.study_id, collection.name, BlobOf(numbers)));
  return sql.Execute("DELETE FROM index_log WHERE position <= $1", latest + 1 - kKeptEntryCount);
}

absl::StatusOr<int64_t> LatestPosition(records::Sql& sql) {
  ABSL_ASSIGN_OR_RETURN(const auto row, sql.QueryRow("SELECT MAX(position) FROM index_log"));
  return row ? row->Int(0) : 0;
}

absl::StatusOr<std::vector<Entry>> ReadAfter(records::Sql& sql, int64_t position) {
  ABSL_ASSIGN_OR_RETURN(const auto rows,
                        sql.Query("SELECT position, study_id, collection, numbers FROM index_log "
                                  "WHERE position > $1 ORDER BY position",
                                  position));
  std::vector<Entry> entries;
  entries.reserve(rows.size());
  for (const storage::Row& row : rows) {
    entries.push_back({row.Int(0), {row.Text(1), row.Text(2)}, NumbersOf<int64_t>(row.Text(3))});
  }
  return entries;
}

}  // namespace misa::memory::index_log
