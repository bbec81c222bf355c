#include "common/storage/database.h"

#include <algorithm>
#include <utility>

#include "absl/base/no_destructor.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"

#include "common/storage/postgres.h"

namespace misa::storage {
namespace {

// A restore reads them, to make the tables as they were at the versions of its backup.
absl::Status RecordSteps(Transaction& sql, std::string_view component,
                         absl::Span<const std::string_view> steps) {
  ABSL_RETURN_IF_ERROR(sql.ExecuteScript(
      "CREATE TABLE IF NOT EXISTS schema_steps (component TEXT NOT NULL, version BIGINT NOT NULL, "
      "position BIGINT NOT NULL, script TEXT NOT NULL, PRIMARY KEY (component, version))"));
  for (size_t i = 0; i < steps.size(); ++i) {
    ABSL_RETURN_IF_ERROR(sql.Execute(
        "INSERT INTO schema_steps VALUES ($1, $2, (SELECT COUNT(*) FROM schema_steps), $3) "
        "ON CONFLICT DO NOTHING",
        component, i + 1, steps[i]));
  }
  return absl::OkStatus();
}

}  // namespace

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

absl::StatusOr<std::vector<Row>> Transaction::Collect(std::string_view sql,
                                                      absl::Span<const Parameter> parameters) {
  std::vector<Row> rows;
  ABSL_RETURN_IF_ERROR(Scan(sql, parameters, [&](Row row) {
    rows.push_back(std::move(row));
    return absl::OkStatus();
  }));
  return rows;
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
    ABSL_RETURN_IF_ERROR(RecordSteps(sql, component, steps));
    for (const std::string_view step : steps.subspan(version)) {
      if (IsForPostgresAlone(step) && !is_shared()) continue;
      ABSL_RETURN_IF_ERROR(sql.ExecuteScript(std::string(step)));
    }
    return sql.Execute(
        "INSERT INTO schema_versions VALUES ($1, $2) "
        "ON CONFLICT (component) DO UPDATE SET version = $2",
        component, steps.size());
  });
}

absl::StatusOr<std::unique_ptr<Lock>> Database::WaitForLock(
    const std::string& name, absl::FunctionRef<absl::Status()> still_wanted) {
  constexpr absl::Duration kLongestPause = absl::Milliseconds(20);
  for (absl::Duration pause = absl::Milliseconds(1);; pause = std::min(2 * pause, kLongestPause)) {
    ABSL_ASSIGN_OR_RETURN(std::unique_ptr<Lock> lock, TryLock(name));
    if (lock != nullptr) return lock;
    ABSL_RETURN_IF_ERROR(still_wanted());
    absl::SleepFor(pause);
  }
}

absl::StatusOr<bool> Database::WorkOnOne(std::string_view task, absl::Span<const std::string> keys,
                                         absl::FunctionRef<absl::Status(const std::string&)> work) {
  for (const std::string& key : keys) {
    ABSL_ASSIGN_OR_RETURN(const std::unique_ptr<Lock> lock, TryLock(absl::StrCat(task, "/", key)));
    if (lock == nullptr) continue;
    ABSL_RETURN_IF_ERROR(work(key));
    return true;
  }
  return false;
}

}  // namespace misa::storage
