#ifndef MISA_COMMON_STORAGE_POSTGRES_CONNECTION_H_
#define MISA_COMMON_STORAGE_POSTGRES_CONNECTION_H_

#include <libpq-fe.h>

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"

#include "common/storage/database.h"

namespace misa::storage {

// What callers are told while the server cannot be reached. Only the log has its address.
absl::Status DatabaseAway();

// One connection to PostgreSQL, whose statements find their tables in one schema. Once it has
// broken, every statement fails with DatabaseAway() until it is made again.
class PostgresConnection final : public Transaction {
 public:
  PostgresConnection(std::string url, std::string schema)
      : url_(std::move(url)), schema_(std::move(schema)) {}

  // The error is for the operator: it gives the server's address and its reason.
  absl::Status Connect();

  // Does nothing while connected.
  absl::Status Reconnect();

  bool is_connected() const { return handle_ != nullptr; }

  // Rises with each new connection.
  int64_t session() const { return session_; }

  absl::Status ExecuteScript(const std::string& sql) override;
  absl::Status Scan(std::string_view sql, absl::Span<const Parameter> parameters,
                    RowVisitor visit) override;
  absl::StatusOr<std::vector<Table>> ListTables() override;

 private:
  struct Close {
    void operator()(PGconn* connection) const { PQfinish(connection); }
    void operator()(PGresult* result) const { PQclear(result); }
  };
  using Result = std::unique_ptr<PGresult, Close>;

  absl::StatusOr<std::string> Prepare(std::string_view sql, const std::vector<Oid>& types);
  absl::Status Check(const Result& result);

  const std::string url_;
  const std::string schema_;
  std::unique_ptr<PGconn, Close> handle_;
  int64_t session_ = 0;
  // Their names, by text and parameters' types. One NULL can change the types.
  absl::flat_hash_map<std::pair<std::string, std::vector<Oid>>, std::string> statements_;
};

}  // namespace misa::storage

#endif  // MISA_COMMON_STORAGE_POSTGRES_CONNECTION_H_
