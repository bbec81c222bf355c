// Reads and fills any table, on either engine.

#ifndef MISA_COMMON_BACKUP_TABLES_H_
#define MISA_COMMON_BACKUP_TABLES_H_

#include <string>
#include <string_view>
#include <vector>

#include "absl/types/span.h"

#include "common/base/status.h"
#include "common/storage/database.h"

namespace misa::backup {

// All but those in which Database::Migrate() keeps its books.
absl::StatusOr<std::vector<storage::Table>> ListDataTables(storage::Transaction& sql);

// A table's or a column's name, fit for a statement.
std::string Quoted(std::string_view name);

absl::Status ScanTable(storage::Transaction& sql, const storage::Table& table,
                       storage::Transaction::RowVisitor visit);

// Adds rows to one table. The transaction must outlive it.
class RowInserter {
 public:
  RowInserter(storage::Transaction& sql, storage::Table table);

  // There is a cell for each column.
  absl::Status Insert(absl::Span<const storage::Row::Cell> cells) const;

 private:
  storage::Transaction& sql_;
  const storage::Table table_;
  std::string statement_;
};

}  // namespace misa::backup

#endif  // MISA_COMMON_BACKUP_TABLES_H_
