// The tables of the alerts, and what the files of this folder share. Their functions work inside
// the caller's transaction, and take the time as an argument.

#ifndef MISA_SERVICES_ANOMALY_STORAGE_SCHEMA_H_
#define MISA_SERVICES_ANOMALY_STORAGE_SCHEMA_H_

#include <string>
#include <vector>

#include "google/protobuf/message_lite.h"

#include "common/base/status.h"
#include "common/storage/database.h"

namespace misa::anomaly {

using Sql = storage::Transaction;

absl::Status Migrate(storage::Database& database);

// Reads a message out of a cell.
absl::Status ParseCell(const storage::Row& row, int column, google::protobuf::MessageLite& message);

// The text in the first column of each row.
absl::StatusOr<std::vector<std::string>> FirstColumn(
    const absl::StatusOr<std::vector<storage::Row>>& rows);

}  // namespace misa::anomaly

#endif  // MISA_SERVICES_ANOMALY_STORAGE_SCHEMA_H_
