#ifndef MISA_SERVICES_INGESTION_READING_UPLOAD_H_
#define MISA_SERVICES_INGESTION_READING_UPLOAD_H_

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "absl/time/time.h"

#include "common/base/status.h"
#include "services/ingestion/reading/contents.h"
#include "services/ingestion/reading/csv_parser.h"
#include "services/ingestion/reading/unpacker.h"
#include "services/ingestion/reading/values.h"

namespace misa::ingestion {

// Reads the files of one import as their bytes come in. After an error it must not be used again.
class Upload {
 public:
  // The rows wait in a nameless file in `directory`. Those later than `now` are dated in the
  // future.
  Upload(const std::filesystem::path& directory, TimeParser times, absl::Time now);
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
  absl::StatusOr<std::unique_ptr<TableReader>> MakeReader(const Header& header);

  const int64_t now_ms_;
  TimeParser times_;
  Contents contents_;
  std::string foreign_time_column_;  // Any but Movebank's, which is in UTC by definition.
  int file_count_ = 0;
  int64_t text_bytes_ = 0;
  std::optional<CsvParser> parser_;
  std::optional<Unpacker> unpacker_;
};

}  // namespace misa::ingestion

#endif  // MISA_SERVICES_INGESTION_READING_UPLOAD_H_
