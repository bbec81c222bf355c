// The live fixes that are stored while an edit of their study runs, within the caller's
// transaction. It is in the database because any replica may store them.

#ifndef MISA_SERVICES_INGESTION_STORAGE_JOURNAL_H_
#define MISA_SERVICES_INGESTION_STORAGE_JOURNAL_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"

#include "common/base/status.h"
#include "services/ingestion/storage/catalog.h"

namespace misa::ingestion {

struct JournalEntry {
  std::string tag;
  std::vector<Row> rows;
};

// By animal uid, in the order of their storing.
using Journal = absl::flat_hash_map<std::string, std::vector<JournalEntry>>;

namespace journal {

// Begins an empty journal, in the place of any other. The study need not exist.
absl::Status Open(Sql& sql, std::string_view study_name);

// Its edit may have died since.
absl::StatusOr<bool> IsOpen(Sql& sql, std::string_view study_name);

// `revision` is that of the write that stored the rows.
absl::Status Add(Sql& sql, int64_t revision, std::string_view animal_uid, std::string_view tag,
                 absl::Span<const Row> rows);

absl::StatusOr<Journal> Read(Sql& sql);

// Does nothing if none is open.
absl::Status Close(Sql& sql);

}  // namespace journal
}  // namespace misa::ingestion

#endif  // MISA_SERVICES_INGESTION_STORAGE_JOURNAL_H_
