#ifndef MISA_SERVICES_INGESTION_READING_UPLOAD_H_
#define MISA_SERVICES_INGESTION_READING_UPLOAD_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "common/base/status.h"
#include "services/ingestion/reading/contents.h"
#include "services/ingestion/reading/tables.h"
#include "services/ingestion/reading/unpacker.h"

namespace misa::ingestion {

// Reads the files of one import as their bytes come in. After an error it must not be used again.
class Upload {
 public:
  explicit Upload(Tables tables);
  Upload(const Upload&) = delete;
  Upload& operator=(const Upload&) = delete;

  // Ends the current file, if there is one.
  absl::Status StartFile(std::string_view name);

  // Starts a nameless file if there is none.
  absl::Status Add(std::string_view bytes);

  absl::StatusOr<Contents> Finish() &&;

 private:
  absl::Status EndFile();
  absl::Status AddText(std::string_view text);

  Tables tables_;
  int file_count_ = 0;
  int64_t text_bytes_ = 0;
  std::optional<Unpacker> unpacker_;
};

}  // namespace misa::ingestion

#endif  // MISA_SERVICES_INGESTION_READING_UPLOAD_H_
