// Takes an import back.

#ifndef MISA_SERVICES_INGESTION_WRITING_UNDO_H_
#define MISA_SERVICES_INGESTION_WRITING_UNDO_H_

#include <string>
#include <string_view>
#include <vector>

#include "common/base/status.h"
#include "services/ingestion/storage/import_log.h"
#include "services/ingestion/writing/editor.h"

namespace misa::ingestion {

// Logs what undoing will need, in the transaction that stored `draft`. The draft gives `import` its
// number and its speed limits.
absl::Status RememberImport(Sql& sql, const Draft& draft, ImportRecord import);

struct UndoReport {
  ImportRecord import;
  std::vector<std::string> deleted_animals;
};

// Removes the rows that an import added, and puts back the rows and the records that it changed.
// Live fixes and users' corrections stay. An animal that it made is deleted if it has no row left.
absl::StatusOr<UndoReport> UndoImport(Editor& editor, std::string_view study,
                                      std::string_view import_id, const CancelCheck& check);

}  // namespace misa::ingestion

#endif  // MISA_SERVICES_INGESTION_WRITING_UNDO_H_
