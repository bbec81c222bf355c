// A service's SQL database.

#ifndef MISA_COMMON_STORAGE_DATABASE_H_
#define MISA_COMMON_STORAGE_DATABASE_H_

#include <concepts>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/types/span.h"

#include "common/base/status.h"

namespace misa::storage {

// Marks a parameter as bytes rather than text.
struct Blob {
  std::string_view bytes;
};

// A statement's parameter. It borrows its text or bytes. An empty optional is NULL.
struct Parameter {
  // NOLINTBEGIN(google-explicit-constructor): arguments convert by design.
  Parameter(std::nullopt_t) {}
  Parameter(std::integral auto number) : value(static_cast<int64_t>(number)) {}
  Parameter(double number) : value(number) {}
  Parameter(const std::convertible_to<std::string_view> auto& text)
      : value(std::string_view(text)) {}
  Parameter(Blob blob) : value(blob) {}
  template <typename T>
  Parameter(const std::optional<T>& maybe) {
    if (maybe) value = Parameter(*maybe).value;
  }
  // NOLINTEND(google-explicit-constructor)

  std::variant<std::monostate, int64_t, double, std::string_view, Blob> value;
};

// One row of a result, with columns counted from 0. NULL reads as 0 or as empty.
class Row {
 public:
  using Cell = std::variant<std::monostate, int64_t, double, std::string>;

  explicit Row(std::vector<Cell> cells) : cells_(std::move(cells)) {}

  const std::vector<Cell>& cells() const { return cells_; }

  bool IsNull(int column) const;
  int64_t Int(int column) const;
  double Real(int column) const;
  const std::string& Text(int column) const;  // Also for bytes.

 private:
  std::vector<Cell> cells_;
};

struct Table {
  struct Column {
    std::string name;
    bool holds_bytes = false;
  };

  std::string name;
  std::vector<Column> columns;
};

// Runs statements, on one thread at a time. Parameters are $1, $2 and so on. Keep the SQL to what
// both SQLite and PostgreSQL accept, and its text constant: each distinct text stays prepared.
//
// Columns are BIGINT, DOUBLE PRECISION, TEXT or BYTEA. A bool is 0 or 1, so a condition on one says
// `<> 0`. Text is UTF-8 with no zero byte, and sorts by its bytes. After a statement has failed,
// the transaction is good only for rolling back.
class Transaction {
 public:
  using RowVisitor = absl::FunctionRef<absl::Status(Row)>;

  virtual ~Transaction() = default;

  template <typename... Args>
  absl::StatusOr<std::vector<Row>> Query(std::string_view sql, const Args&... args) {
    return Collect(sql, {Parameter(args)...});
  }

  // The first row, if there is one.
  template <typename... Args>
  absl::StatusOr<std::optional<Row>> QueryRow(std::string_view sql, const Args&... args) {
    ABSL_ASSIGN_OR_RETURN(std::vector<Row> rows, Query(sql, args...));
    if (rows.empty()) return std::nullopt;
    return std::move(rows.front());
  }

  template <typename... Args>
  absl::Status Execute(std::string_view sql, const Args&... args) {
    return Query(sql, args...).status();
  }

  // Runs several statements that take no parameters.
  virtual absl::Status ExecuteScript(const std::string& sql) = 0;

  // Hands over the rows as they come, for results too large to hold. `visit` must not use this
  // transaction, and its error ends the statement.
  virtual absl::Status Scan(std::string_view sql, absl::Span<const Parameter> parameters,
                            RowVisitor visit) = 0;

  // In the order of their making, so a table comes after those that it refers to.
  virtual absl::StatusOr<std::vector<Table>> ListTables() = 0;

 private:
  absl::StatusOr<std::vector<Row>> Collect(std::string_view sql,
                                           absl::Span<const Parameter> parameters);
};

// A name that one thread of one replica holds, until this is destroyed or its process ends. It must
// not outlive its database.
class Lock {
 public:
  virtual ~Lock() = default;

  // Fails with UNAVAILABLE if the lock was lost with the connection to a database server. Where a
  // second holder would do harm, call this inside the Write() that depends on the lock.
  virtual absl::Status Check() const = 0;
};

// Thread-safe. Readers see a snapshot and wait for no writer. Writers take turns, those of all
// replicas together, so keep them short.
//
// Each `body` takes a Transaction& and returns a Status or a StatusOr, which is passed on. An error
// rolls the transaction back. A writing body must not begin another write. While a database server
// is away, everything fails with UNAVAILABLE; a write that fails so may have been committed.
class Database {
 public:
  // Opens a SQLite file, creating it and its directory if need be. Services use Home::Open().
  static absl::StatusOr<std::unique_ptr<Database>> Open(const std::filesystem::path& path);

  virtual ~Database() = default;

  // Whether other processes may be using it too, so that what is kept in memory can go stale.
  virtual bool is_shared() const = 0;

  // Brings one component's tables up to date. `steps[n]` is the script that goes from version n to
  // n + 1; a released step never changes. Refuses a database that a later release has written.
  absl::Status Migrate(std::string_view component, absl::Span<const std::string_view> steps);

  template <typename Body>
  auto Read(Body&& body) {
    return Transact(Mode::kRead, body);
  }

  // On success the changes are on disk, and so are those of every earlier Stage().
  template <typename Body>
  auto Write(Body&& body) {
    return Transact(Mode::kWrite, body);
  }

  // Like Write(), but does not wait for the disk. For data that a later Write() will make visible.
  template <typename Body>
  auto Stage(Body&& body) {
    return Transact(Mode::kStage, body);
  }

  // Like Write(), but always rolls back.
  template <typename Body>
  auto Rehearse(Body&& body) {
    return Transact(Mode::kRehearse, body);
  }

  // Null if another thread or replica holds the name.
  virtual absl::StatusOr<std::unique_ptr<Lock>> TryLock(const std::string& name) = 0;

  // Waits for the name, until `still_wanted` returns an error.
  absl::StatusOr<std::unique_ptr<Lock>> WaitForLock(const std::string& name,
                                                    absl::FunctionRef<absl::Status()> still_wanted);

  // Runs `work` on the first of `keys` that nobody else is working on as a `task`, and returns
  // whether there was one. Another may have finished with that key just before, so `work` must look
  // at it afresh.
  absl::StatusOr<bool> WorkOnOne(std::string_view task, absl::Span<const std::string> keys,
                                 absl::FunctionRef<absl::Status(const std::string&)> work);

 protected:
  enum class Mode { kRead, kWrite, kStage, kRehearse };

 private:
  virtual absl::Status Run(Mode mode, absl::FunctionRef<absl::Status(Transaction&)> body) = 0;

  template <typename Body, typename Result = std::invoke_result_t<Body, Transaction&>>
  Result Transact(Mode mode, Body& body) {
    if constexpr (std::is_same_v<Result, absl::Status>) {
      return Run(mode, body);
    } else {
      Result result;
      ABSL_RETURN_IF_ERROR(Run(mode, [&](Transaction& transaction) {
        result = body(transaction);
        return result.status();
      }));
      return result;
    }
  }
};

}  // namespace misa::storage

#endif  // MISA_COMMON_STORAGE_DATABASE_H_
