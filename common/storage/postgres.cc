#include "common/storage/postgres.h"

#include <utility>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/substitute.h"
#include "absl/synchronization/mutex.h"

#include "common/base/settings.h"
#include "common/storage/engine.h"
#include "common/storage/postgres_connection.h"

namespace misa::storage {
namespace {

using Body = absl::FunctionRef<absl::Status(Transaction&)>;

constexpr absl::Duration kReaderPatience = absl::Seconds(10);
constexpr absl::Duration kWriterPatience = absl::Seconds(30);

// The kernel would take a backup that waits for a slow pipe for a machine that has gone.
constexpr char kBeginReading[] =
    "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SET LOCAL tcp_user_timeout = 0";

// A connection that broke while it was idle shows it only when next used. Until the body has begun,
// nothing can have happened, so a second try is safe.
absl::Status RunAfresh(PostgresConnection& connection, const std::string& begin, Body body,
                       const std::string& end) {
  bool begun = false;
  const auto attempt = [&]() -> absl::Status {
    ABSL_RETURN_IF_ERROR(connection.Reconnect());
    return RunBetween(
        connection, begin,
        [&](Transaction& sql) {
          begun = true;
          return body(sql);
        },
        end);
  };
  const bool was_connected = connection.is_connected();
  const absl::Status status = attempt();
  return was_connected && !begun && !connection.is_connected() ? attempt() : status;
}

// Advisory locks, all on one connection. The server drops them when that ends. Thread-safe.
class SessionLocks {
 public:
  SessionLocks(const std::string& url, const std::string& schema) : connection_(url, schema) {}

  absl::StatusOr<std::unique_ptr<Lock>> TryLock(const std::string& name) {
    // To the server, this process's threads are all one holder.
    std::unique_ptr<Lock> local = local_.TryLock(name);
    if (local == nullptr) return nullptr;
    const absl::MutexLock lock(mutex_);
    const bool was_connected = connection_.is_connected();
    absl::StatusOr<bool> taken = Take(name);
    if (was_connected && !connection_.is_connected()) taken = Take(name);
    ABSL_RETURN_IF_ERROR(taken.status());
    if (!*taken) return nullptr;
    return std::make_unique<Held>(*this, name, connection_.session(), std::move(local));
  }

 private:
  class Held final : public Lock {
   public:
    Held(SessionLocks& locks, std::string name, int64_t session, std::unique_ptr<Lock> local)
        : locks_(locks), name_(std::move(name)), session_(session), local_(std::move(local)) {}

    ~Held() override {
      RunInSession("SELECT pg_advisory_unlock(hashtextextended(current_schema || '/' || $1, 0))")
          .IgnoreError();
    }

    absl::Status Check() const override { return RunInSession("SELECT $1"); }

   private:
    absl::Status RunInSession(std::string_view sql) const {
      const absl::MutexLock lock(locks_.mutex_);
      if (locks_.connection_.session() != session_) return DatabaseAway();
      return locks_.connection_.Execute(sql, name_);
    }

    SessionLocks& locks_;
    const std::string name_;
    const int64_t session_;
    const std::unique_ptr<Lock> local_;
  };

  absl::StatusOr<bool> Take(const std::string& name) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    ABSL_RETURN_IF_ERROR(connection_.Reconnect());
    ABSL_ASSIGN_OR_RETURN(
        const std::optional<Row> taken,
        connection_.QueryRow(
            "SELECT pg_try_advisory_lock(hashtextextended(current_schema || '/' || $1, 0))", name));
    return taken->Int(0) != 0;
  }

  LocalLocks local_;
  absl::Mutex mutex_;
  PostgresConnection connection_ ABSL_GUARDED_BY(mutex_);
};

// A server has few connections to give, so readers wait their turn for one. Thread-safe.
class ReaderPool {
 public:
  ReaderPool(std::string url, std::string schema, int size)
      : url_(std::move(url)), schema_(std::move(schema)), size_(size) {}

  absl::Status Read(Body body) {
    // A read within a read goes ahead regardless, or readers could all wait for each other.
    thread_local int depth = 0;
    ABSL_ASSIGN_OR_RETURN(std::unique_ptr<PostgresConnection> reader, Take(depth == 0));
    ++depth;
    const absl::Cleanup give_back = [&] {
      --depth;
      const absl::MutexLock lock(mutex_);
      if (--busy_count_ + std::ssize(idle_) < size_) idle_.push_back(std::move(reader));
    };
    return RunAfresh(*reader, kBeginReading, body, "COMMIT");
  }

 private:
  absl::StatusOr<std::unique_ptr<PostgresConnection>> Take(bool waits) {
    const absl::MutexLock lock(mutex_);
    const auto has_room = [this] { return busy_count_ < size_; };
    if (waits && !mutex_.AwaitWithTimeout(absl::Condition(&has_room), kReaderPatience)) {
      return Error(absl::StatusCode::kUnavailable, "DATABASE_BUSY",
                   "Every connection to PostgreSQL is in use. Try again shortly, or raise "
                   "MISA_DATABASE_READERS.");
    }
    ++busy_count_;
    if (idle_.empty()) return std::make_unique<PostgresConnection>(url_, schema_);
    std::unique_ptr<PostgresConnection> reader = std::move(idle_.back());
    idle_.pop_back();
    return reader;
  }

  const std::string url_;
  const std::string schema_;
  const int size_;
  absl::Mutex mutex_;
  int busy_count_ ABSL_GUARDED_BY(mutex_) = 0;
  std::vector<std::unique_ptr<PostgresConnection>> idle_ ABSL_GUARDED_BY(mutex_);
};

class PostgresDatabase final : public Database {
 public:
  // Under READ COMMITTED, each statement after the lock sees all that earlier writers did.
  PostgresDatabase(const std::string& url, const std::string& schema, int reader_count)
      : begin_writing_(absl::Substitute("BEGIN ISOLATION LEVEL READ COMMITTED; "
                                        "SELECT pg_advisory_xact_lock(hashtextextended('$0', 0))",
                                        schema)),
        readers_(url, schema, reader_count),
        locks_(url, schema),
        writer_(url, schema) {}

  // Comes before any other use.
  absl::Status Connect() { return writer_.Connect(); }

  bool is_shared() const override { return true; }

  absl::StatusOr<std::unique_ptr<Lock>> TryLock(const std::string& name) override {
    return locks_.TryLock(name);
  }

 private:
  // Stage() waits for the disk too. A server can crash and lose staged rows while their writer
  // lives on to make them visible.
  absl::Status Run(Mode mode, Body body) override {
    if (mode == Mode::kRead) return readers_.Read(body);
    ABSL_RETURN_IF_ERROR(TakeWriter());
    const absl::Cleanup give_back = [this] {
      const absl::MutexLock lock(mutex_);
      is_writer_free_ = true;
    };
    return RunAfresh(writer_, begin_writing_, body,
                     mode == Mode::kRehearse ? "ROLLBACK" : "COMMIT");
  }

  // With no limit here, the hundredth in line would sit through a hundred of the server's timeouts.
  absl::Status TakeWriter() {
    const absl::MutexLock lock(mutex_);
    if (!mutex_.AwaitWithTimeout(absl::Condition(&is_writer_free_), kWriterPatience)) {
      return Error(absl::StatusCode::kUnavailable, "DATABASE_BUSY",
                   "Earlier writes to PostgreSQL have not finished. Try again shortly.");
    }
    is_writer_free_ = false;
    return absl::OkStatus();
  }

  const std::string begin_writing_;
  ReaderPool readers_;
  SessionLocks locks_;
  absl::Mutex mutex_;
  bool is_writer_free_ ABSL_GUARDED_BY(mutex_) = true;
  PostgresConnection writer_;  // For the thread that has taken it.
};

}  // namespace

absl::StatusOr<std::unique_ptr<Database>> OpenPostgres(const std::string& url,
                                                       const std::string& schema) {
  ABSL_ASSIGN_OR_RETURN(const int reader_count, NumberSetting("MISA_DATABASE_READERS", 6, 1, 256));
  auto database = std::make_unique<PostgresDatabase>(url, schema, reader_count);
  ABSL_RETURN_IF_ERROR(database->Connect());
  ABSL_RETURN_IF_ERROR(database->Write([&](Transaction& sql) {
    return sql.ExecuteScript(absl::StrCat("CREATE SCHEMA IF NOT EXISTS ", schema));
  }));
  return database;
}

absl::StatusOr<std::string> ReadSchemaId(Transaction& sql) {
  ABSL_ASSIGN_OR_RETURN(
      const std::optional<Row> row,
      sql.QueryRow("SELECT obj_description(current_schema::regnamespace, 'pg_namespace')"));
  return row->Text(0);
}

absl::Status WriteSchemaId(Transaction& sql, std::string_view id) {
  // COMMENT takes no parameters, so the server does the quoting.
  ABSL_ASSIGN_OR_RETURN(
      const std::optional<Row> statement,
      sql.QueryRow("SELECT format('COMMENT ON SCHEMA %I IS %L', current_schema, $1)", id));
  return sql.ExecuteScript(statement->Text(0));
}

}  // namespace misa::storage
