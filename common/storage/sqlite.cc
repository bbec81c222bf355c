// Database, on SQLite in write-ahead mode: one connection that writes, and a pool that reads.

#include <sqlite3.h>

#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/container/flat_hash_map.h"
#include "absl/functional/overload.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/synchronization/mutex.h"

#include "common/base/files.h"
#include "common/storage/engine.h"

namespace misa::storage {
namespace {

// Deleted fixes are overwritten, since animals' places are sensitive. The page size suits chunks.
constexpr char kSettings[] =
    "PRAGMA busy_timeout = 30000; PRAGMA page_size = 16384; PRAGMA journal_mode = WAL;"
    "PRAGMA journal_size_limit = 67108864; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;";

constexpr size_t kMaxIdleReaders = 16;

struct Release {
  void operator()(sqlite3* connection) const { sqlite3_close(connection); }
  void operator()(sqlite3_stmt* statement) const { sqlite3_finalize(statement); }
};

int Bind(sqlite3_stmt* statement, int index, const Parameter& parameter) {
  // SQLite takes a null pointer for NULL, and an empty view may hold one.
  const auto data = [](std::string_view text) { return text.empty() ? "" : text.data(); };
  return std::visit(
      absl::Overload{[&](std::monostate) { return sqlite3_bind_null(statement, index); },
                     [&](int64_t number) { return sqlite3_bind_int64(statement, index, number); },
                     [&](double number) { return sqlite3_bind_double(statement, index, number); },
                     [&](std::string_view text) {
                       return sqlite3_bind_text64(statement, index, data(text), text.size(),
                                                  SQLITE_STATIC, SQLITE_UTF8);
                     },
                     [&](Blob blob) {
                       return sqlite3_bind_blob64(statement, index, data(blob.bytes),
                                                  blob.bytes.size(), SQLITE_STATIC);
                     }},
      parameter.value);
}

Row::Cell ReadCell(sqlite3_stmt* statement, int column) {
  switch (sqlite3_column_type(statement, column)) {
    case SQLITE_NULL:
      return std::monostate();
    case SQLITE_INTEGER:
      return int64_t{sqlite3_column_int64(statement, column)};
    case SQLITE_FLOAT:
      return sqlite3_column_double(statement, column);
    default:
      const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement, column));
      return std::string(bytes, bytes + sqlite3_column_bytes(statement, column));
  }
}

class SqliteConnection final : public Transaction {
 public:
  static absl::StatusOr<std::unique_ptr<SqliteConnection>> Open(const std::filesystem::path& path) {
    sqlite3* handle = nullptr;
    const int result =
        sqlite3_open_v2(path.c_str(), &handle,
                        SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX, nullptr);
    auto connection = std::make_unique<SqliteConnection>(handle, path);
    ABSL_RETURN_IF_ERROR(connection->Check(result));
    ABSL_RETURN_IF_ERROR(connection->ExecuteScript(kSettings));
    return connection;
  }

  SqliteConnection(sqlite3* handle, std::string path) : handle_(handle), path_(std::move(path)) {}

  absl::Status ExecuteScript(const std::string& sql) override {
    return Check(sqlite3_exec(handle_.get(), sql.c_str(), nullptr, nullptr, nullptr));
  }

  absl::StatusOr<std::vector<Table>> ListTables() override {
    return ToTables(
        Query("SELECT t.name, c.name, c.type = 'BYTEA' FROM sqlite_schema t, "
              "pragma_table_info(t.name) c WHERE t.type = 'table' ORDER BY t.rowid, c.cid"));
  }

  absl::Status Scan(std::string_view sql, absl::Span<const Parameter> parameters,
                    RowVisitor visit) override {
    ABSL_RETURN_IF_ERROR(CheckTexts(parameters));
    ABSL_ASSIGN_OR_RETURN(sqlite3_stmt* const statement, Prepare(sql));
    const absl::Cleanup reset = [statement] {
      sqlite3_reset(statement);
      sqlite3_clear_bindings(statement);
    };
    int index = 0;
    for (const Parameter& parameter : parameters) {
      ABSL_RETURN_IF_ERROR(Check(Bind(statement, ++index, parameter)));
    }
    int result = SQLITE_OK;
    while ((result = sqlite3_step(statement)) == SQLITE_ROW) {
      std::vector<Row::Cell> cells(sqlite3_column_count(statement));
      for (int column = 0; column < cells.size(); ++column) {
        cells[column] = ReadCell(statement, column);
      }
      ABSL_RETURN_IF_ERROR(visit(Row(std::move(cells))));
    }
    return Check(result);
  }

 private:
  absl::StatusOr<sqlite3_stmt*> Prepare(std::string_view sql) {
    auto& statement = statements_[sql];
    if (statement == nullptr) {
      // To SQLite $2 is a name, numbered by where it first appears, and ?2 is the second parameter.
      const std::string numbered = absl::StrReplaceAll(sql, {{"$", "?"}});
      sqlite3_stmt* prepared = nullptr;
      ABSL_RETURN_IF_ERROR(Check(sqlite3_prepare_v3(
          handle_.get(), numbered.c_str(), -1, SQLITE_PREPARE_PERSISTENT, &prepared, nullptr)));
      statement.reset(prepared);
    }
    return statement.get();
  }

  absl::Status Check(int result) const {
    if (result == SQLITE_OK || result == SQLITE_DONE) return absl::OkStatus();
    const std::string cause = absl::StrCat(path_, ": ", sqlite3_errmsg(handle_.get()), ".");
    switch (result) {
      case SQLITE_FULL:
        return Error(absl::StatusCode::kResourceExhausted, "DISK_FULL",
                     cause + " Nothing was changed. Free some space and try again.");
      case SQLITE_BUSY:
        return Error(absl::StatusCode::kUnavailable, "DATABASE_BUSY", cause);
      case SQLITE_CORRUPT:
      case SQLITE_NOTADB:
        return Error(absl::StatusCode::kDataLoss, "DATABASE_DAMAGED",
                     cause + " Restore it from a backup.");
      default:
        return Error(absl::StatusCode::kInternal, "DATABASE_ERROR", cause);
    }
  }

  const std::unique_ptr<sqlite3, Release> handle_;
  const std::string path_;
  absl::flat_hash_map<std::string, std::unique_ptr<sqlite3_stmt, Release>> statements_;
};

class SqliteDatabase final : public Database {
 public:
  SqliteDatabase(std::filesystem::path path, std::unique_ptr<SqliteConnection> writer)
      : path_(std::move(path)), writer_(std::move(writer)) {}

  bool is_shared() const override { return false; }

  absl::StatusOr<std::unique_ptr<Lock>> TryLock(const std::string& name) override {
    return locks_.TryLock(name);
  }

 private:
  absl::Status Run(Mode mode, absl::FunctionRef<absl::Status(Transaction&)> body) override {
    if (mode == Mode::kRead) {
      ABSL_ASSIGN_OR_RETURN(std::unique_ptr<SqliteConnection> reader, TakeReader());
      absl::Status status = RunBetween(*reader, "BEGIN", body, "COMMIT");
      const absl::MutexLock lock(readers_mutex_);
      if (idle_readers_.size() < kMaxIdleReaders) idle_readers_.push_back(std::move(reader));
      return status;
    }
    const absl::MutexLock lock(writer_mutex_);
    ABSL_RETURN_IF_ERROR(writer_->ExecuteScript(
        mode == Mode::kWrite ? "PRAGMA synchronous = FULL" : "PRAGMA synchronous = NORMAL"));
    return RunBetween(*writer_, "BEGIN IMMEDIATE", body,
                      mode == Mode::kRehearse ? "ROLLBACK" : "COMMIT");
  }

  absl::StatusOr<std::unique_ptr<SqliteConnection>> TakeReader() {
    if (const absl::MutexLock lock(readers_mutex_); !idle_readers_.empty()) {
      std::unique_ptr<SqliteConnection> reader = std::move(idle_readers_.back());
      idle_readers_.pop_back();
      return reader;
    }
    ABSL_ASSIGN_OR_RETURN(std::unique_ptr<SqliteConnection> reader, SqliteConnection::Open(path_));
    ABSL_RETURN_IF_ERROR(reader->ExecuteScript("PRAGMA query_only = ON"));
    return reader;
  }

  const std::filesystem::path path_;
  LocalLocks locks_;

  absl::Mutex writer_mutex_;
  const std::unique_ptr<SqliteConnection> writer_ ABSL_PT_GUARDED_BY(writer_mutex_);

  absl::Mutex readers_mutex_;
  std::vector<std::unique_ptr<SqliteConnection>> idle_readers_ ABSL_GUARDED_BY(readers_mutex_);
};

}  // namespace

absl::StatusOr<std::unique_ptr<Database>> Database::Open(const std::filesystem::path& path) {
  ABSL_RETURN_IF_ERROR(MakePrivateDirectory(path.parent_path()));
  ABSL_ASSIGN_OR_RETURN(std::unique_ptr<SqliteConnection> writer, SqliteConnection::Open(path));
  return std::make_unique<SqliteDatabase>(path, std::move(writer));
}

}  // namespace misa::storage
