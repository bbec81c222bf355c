#include "services/ingestion/storage/journal.h"

#include <utility>

#include "services/ingestion/storage/chunk.h"

namespace misa::ingestion::journal {

absl::Status Open(Sql& sql, std::string_view study_name) {
  ABSL_RETURN_IF_ERROR(Close(sql));
  return sql.Execute("INSERT INTO open_journal VALUES ($1)", study_name);
}

absl::StatusOr<bool> IsOpen(Sql& sql, std::string_view study_name) {
  ABSL_ASSIGN_OR_RETURN(
      const auto row, sql.QueryRow("SELECT 1 FROM open_journal WHERE study_name = $1", study_name));
  return row.has_value();
}

absl::Status Add(Sql& sql, int64_t revision, std::string_view animal_uid, std::string_view tag,
                 absl::Span<const Row> rows) {
  ABSL_ASSIGN_OR_RETURN(const EncodedChunk chunk, EncodeChunk(rows));
  return sql.Execute("INSERT INTO journal_entries VALUES ($1, $2, $3, $4, $5)", revision,
                     animal_uid, tag, storage::Blob{chunk.fixes}, storage::Blob{chunk.cells});
}

absl::StatusOr<Journal> Read(Sql& sql) {
  ABSL_ASSIGN_OR_RETURN(
      const auto stored,
      sql.Query("SELECT animal_uid, tag, fixes, cells FROM journal_entries ORDER BY revision"));
  Journal entries;
  for (const storage::Row& row : stored) {
    ABSL_ASSIGN_OR_RETURN(std::vector<Row> rows, DecodeChunk(row.Text(2), row.Text(3)));
    entries[row.Text(0)].push_back({row.Text(1), std::move(rows)});
  }
  return entries;
}

absl::Status Close(Sql& sql) {
  // With no condition, SQLite would write even to an empty table.
  ABSL_RETURN_IF_ERROR(sql.Execute("DELETE FROM journal_entries WHERE revision > 0"));
  return sql.Execute("DELETE FROM open_journal WHERE study_name <> ''");
}

}  // namespace misa::ingestion::journal
