#include "common/backup/tables.h"

#include <optional>
#include <utility>

#include "absl/functional/overload.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"

namespace misa::backup {
namespace {

using storage::Parameter;

std::string ColumnList(const storage::Table& table) {
  return absl::StrJoin(table.columns, ", ",
                       [](std::string* out, const storage::Table::Column& column) {
                         out->append(Quoted(column.name));
                       });
}

Parameter ToParameter(const storage::Row::Cell& cell, bool holds_bytes) {
  return std::visit(absl::Overload{[](std::monostate) { return Parameter(std::nullopt); },
                                   [](int64_t number) { return Parameter(number); },
                                   [](double number) { return Parameter(number); },
                                   [&](const std::string& data) {
                                     return holds_bytes ? Parameter(storage::Blob{data})
                                                        : Parameter(data);
                                   }},
                    cell);
}

}  // namespace

absl::StatusOr<std::vector<storage::Table>> ListDataTables(storage::Transaction& sql) {
  ABSL_ASSIGN_OR_RETURN(std::vector<storage::Table> tables, sql.ListTables());
  std::erase_if(tables, [](const storage::Table& table) {
    // SQLite makes tables of its own, as when someone runs ANALYZE.
    return table.name == "schema_versions" || table.name == "schema_steps" ||
           table.name.starts_with("sqlite_");
  });
  return tables;
}

std::string Quoted(std::string_view name) {
  return absl::StrCat("\"", absl::StrReplaceAll(name, {{"\"", "\"\""}}), "\"");
}

absl::Status ScanTable(storage::Transaction& sql, const storage::Table& table,
                       storage::Transaction::RowVisitor visit) {
  return sql.Scan(absl::StrCat("SELECT ", ColumnList(table), " FROM ", Quoted(table.name)), {},
                  visit);
}

RowInserter::RowInserter(storage::Transaction& sql, storage::Table table)
    : sql_(sql),
      table_(std::move(table)),
      statement_(absl::StrCat("INSERT INTO ", Quoted(table_.name), " (", ColumnList(table_),
                              ") VALUES (")) {
  for (size_t i = 1; i <= table_.columns.size(); ++i) {
    absl::StrAppend(&statement_, "$", i, i < table_.columns.size() ? ", " : ")");
  }
}

absl::Status RowInserter::Insert(absl::Span<const storage::Row::Cell> cells) const {
  std::vector<Parameter> parameters;
  parameters.reserve(cells.size());
  for (size_t i = 0; i < cells.size(); ++i) {
    parameters.push_back(ToParameter(cells[i], table_.columns[i].holds_bytes));
  }
  return sql_.Scan(statement_, parameters, [](const storage::Row&) { return absl::OkStatus(); });
}

}  // namespace misa::backup
