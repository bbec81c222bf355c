// A backup as a stream of records, whether it is in a file or on the wire.

#ifndef MISA_COMMON_BACKUP_RECORDS_H_
#define MISA_COMMON_BACKUP_RECORDS_H_

#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/strings/str_cat.h"

#include "common/base/status.h"
#include "misa/v1/backup.pb.h"

namespace misa::backup {

using Record = v1::BackupRecord;

// Rows and files travel in records of about this size. A larger row has a record to itself.
inline constexpr size_t kUsualRecordBytes = 1 << 20;

// With its envelope, a record must fit in one gRPC message.
inline constexpr size_t kMaxRecordBytes = 63 << 20;

// Takes one record after another. Its error ends the stream.
using RecordSink = absl::FunctionRef<absl::Status(Record)>;

// Gives one record after another, up to `end`. It fails if the stream stops short of that.
using RecordSource = absl::FunctionRef<absl::StatusOr<Record>()>;

// Each `cause` is a clause.
inline absl::Status Damaged(std::string_view cause) {
  return InvalidArgument("BACKUP_DAMAGED",
                         absl::StrCat("The backup is damaged: ", cause, ". Use another copy."));
}

inline absl::Status Truncated() {
  return InvalidArgument("BACKUP_TRUNCATED",
                         "The backup is truncated: it stops before its end. Use a whole copy.");
}

inline absl::Status TooNew(std::string_view cause) {
  return FailedPrecondition(
      "BACKUP_TOO_NEW",
      absl::StrCat("The backup is from a later release: ", cause, ". Upgrade MISA."));
}

// For the outcome of storing a backup's rows: if the engine refused one, the backup is at fault.
inline absl::Status BlameRows(const absl::Status& status, std::string_view service) {
  if (ReasonOf(status) != "DATABASE_ERROR" && ReasonOf(status) != "INVALID_TEXT") return status;
  return Damaged(
      absl::StrCat("the rows of ", service, " do not fit its tables (", status.message(), ")"));
}

// For a record that cannot come where it has.
inline absl::Status Misplaced(const Record& record) {
  return record.kind_case() == Record::KIND_NOT_SET ? TooNew("it has a record of an unknown kind")
                                                    : Damaged("its records are out of order");
}

}  // namespace misa::backup

#endif  // MISA_COMMON_BACKUP_RECORDS_H_
