#ifndef MISA_SERVICES_INGESTION_READING_FILE_ERROR_H_
#define MISA_SERVICES_INGESTION_READING_FILE_ERROR_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"

#include "common/base/status.h"
#include "services/ingestion/rows/text.h"

namespace misa::ingestion {

struct FileLocation {
  std::string_view file;
  int64_t line = 0;  // From 1; 0 for the whole file.
  std::string_view column;
};

// `cause` follows a colon, and ends with the next step.
inline absl::Status FileError(const FileLocation& where, std::string_view cause,
                              std::string_view reason = "UNREADABLE_FILE") {
  std::string message = where.file.empty() ? "The file" : Quoted(where.file);
  if (where.line > 0) absl::StrAppend(&message, ", line ", where.line);
  if (!where.column.empty()) absl::StrAppend(&message, ", column ", Quoted(where.column));
  return InvalidArgument(reason, absl::StrCat(message, ": ", cause));
}

}  // namespace misa::ingestion

#endif  // MISA_SERVICES_INGESTION_READING_FILE_ERROR_H_
