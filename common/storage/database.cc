#include "common/storage/database.h"

#include "absl/base/no_destructor.h"
#include "absl/strings/str_cat.h"

namespace misa::storage {

bool Row::IsNull(int column) const {
  return std::holds_alternative<std::monostate>(cells_.at(column));
}

int64_t Row::Int(int column) const {
  const auto* number = std::get_if<int64_t>(&cells_.at(column));
  return number != nullptr ? *number : 0;
}

double Row::Real(int column) const {
  const auto* number = std::get_if<double>(&cells_.at(column));
  return number != nullptr ? *number : static_cast<double>(Int(column));
}

const std::string& Row::Text(int column) const {
  static const absl::NoDestructor<std::string> empty;
  const auto* text = std::get_if<std::string>(&cells_.at(column));
  return text != nullptr ? *text : *empty;
}

absl::Status Database::Migrate(std::string_view component,
                               absl::Span<const std::string_view> steps) {
  return Write([&](Transaction& sql) -> absl::Status {
    ABSL_RETURN_IF_ERROR(
        sql.ExecuteScript("CREATE TABLE IF NOT EXISTS schema_versions ("
                          "component TEXT PRIMARY KEY, version BIGINT NOT NULL)"));
    ABSL_ASSIGN_OR_RETURN(
        const std::optional<Row> row,
        sql.QueryRow("SELECT version FROM schema_versions WHERE component = $1", component));
    const int64_t version = row ? row->Int(0) : 0;
    if (version > std::ssize(steps)) {
      return FailedPrecondition(
          "DATA_TOO_NEW",
          absl::StrCat("The stored ", component, " tables are at version ", version,
                       ", and this MISA knows only version ", steps.size(), ". Upgrade MISA."));
    }
    for (const std::string_view step : steps.subspan(version)) {
      ABSL_RETURN_IF_ERROR(sql.ExecuteScript(std::string(step)));
    }
    return sql.Execute(
        "INSERT INTO schema_versions VALUES ($1, $2) "
        "ON CONFLICT (component) DO UPDATE SET version = $2",
        component, steps.size());
  });
}

}  // namespace misa::storage
