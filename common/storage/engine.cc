#include "common/storage/engine.h"

#include <utility>

#include "absl/cleanup/cleanup.h"
#include "utf8_validity.h"

namespace misa::storage {

absl::Status RunBetween(Transaction& connection, const std::string& begin,
                        absl::FunctionRef<absl::Status(Transaction&)> body,
                        const std::string& end) {
  // After some errors the engine has rolled back by itself, and a second try does no harm.
  absl::Cleanup rollback = [&] { connection.ExecuteScript("ROLLBACK").IgnoreError(); };
  ABSL_RETURN_IF_ERROR(connection.ExecuteScript(begin));
  ABSL_RETURN_IF_ERROR(body(connection));
  ABSL_RETURN_IF_ERROR(connection.ExecuteScript(end));
  std::move(rollback).Cancel();
  return absl::OkStatus();
}

absl::Status CheckTexts(absl::Span<const Parameter> parameters) {
  for (const Parameter& parameter : parameters) {
    const auto* text = std::get_if<std::string_view>(&parameter.value);
    if (text == nullptr) continue;
    if (text->find('\0') != std::string_view::npos || !utf8_range::IsStructurallyValid(*text)) {
      return InvalidArgument("INVALID_TEXT", "Text must be UTF-8, with no zero byte in it.");
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<std::vector<Table>> ToTables(const absl::StatusOr<std::vector<Row>>& rows) {
  ABSL_RETURN_IF_ERROR(rows.status());
  std::vector<Table> tables;
  for (const Row& row : *rows) {
    if (tables.empty() || tables.back().name != row.Text(0)) tables.push_back({row.Text(0)});
    tables.back().columns.push_back({row.Text(1), row.Int(2) != 0});
  }
  return tables;
}

class LocalLocks::Held final : public Lock {
 public:
  Held(LocalLocks& locks, std::string name) : locks_(locks), name_(std::move(name)) {}

  ~Held() override {
    const absl::MutexLock lock(locks_.mutex_);
    locks_.taken_.erase(name_);
  }

  absl::Status Check() const override { return absl::OkStatus(); }

 private:
  LocalLocks& locks_;
  const std::string name_;
};

std::unique_ptr<Lock> LocalLocks::TryLock(const std::string& name) {
  const absl::MutexLock lock(mutex_);
  return taken_.insert(name).second ? std::make_unique<Held>(*this, name) : nullptr;
}

}  // namespace misa::storage
