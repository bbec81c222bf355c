#include "services/ingestion/reading/upload.h"

#include <utility>

#include "absl/functional/bind_front.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"

#include "services/ingestion/reading/columns.h"
#include "services/ingestion/reading/file_error.h"
#include "services/ingestion/reading/reference_reader.h"
#include "services/ingestion/reading/track_reader.h"

namespace misa::ingestion {
namespace {

constexpr int kMaxFileCount = 10'000;
constexpr int64_t kMaxTextBytes = int64_t{32} << 30;

absl::Status TooLarge() {
  return InvalidArgument("IMPORT_TOO_LARGE",
                         absl::StrCat("One import takes at most ", kMaxFileCount, " files and ",
                                      kMaxTextBytes >> 30, " GiB unpacked. Import it in parts."));
}

}  // namespace

Upload::Upload(const std::filesystem::path& directory, TimeParser times, absl::Time now)
    : now_ms_(absl::ToUnixMillis(now)), times_(times), contents_{.spool = Spool(directory)} {}

absl::Status Upload::StartFile(std::string_view name) {
  ABSL_RETURN_IF_ERROR(EndFile());
  if (++file_count_ > kMaxFileCount) return TooLarge();
  parser_.emplace(std::string(name), absl::bind_front(&Upload::MakeReader, this));
  unpacker_.emplace(std::string(name), absl::bind_front(&Upload::AddText, this));
  return absl::OkStatus();
}

absl::Status Upload::Add(std::string_view bytes) {
  if (bytes.empty()) return absl::OkStatus();
  if (!unpacker_) {
    ABSL_RETURN_IF_ERROR(StartFile(""));
  }
  return unpacker_->Add(bytes);
}

absl::StatusOr<Contents> Upload::Finish() && {
  ABSL_RETURN_IF_ERROR(EndFile());
  if (contents_.row_count == 0 && contents_.reference_rows.empty()) {
    return InvalidArgument("NO_ROWS",
                           "There are no rows to import. Check that the export holds data.");
  }
  if (times_.met_serial_days()) {
    contents_.warnings.emplace_back(
        "Times that are plain numbers were read as a spreadsheet's serial days, counted from "
        "1899-12-30.");
  }
  if (times_.assumed_utc() && !foreign_time_column_.empty()) {
    contents_.warnings.push_back(
        absl::StrCat("The times in ", Quoted(foreign_time_column_),
                     " state no zone, and were read as UTC. If they are local, delete the study "
                     "and import them with their time zone."));
  }
  return std::move(contents_);
}

absl::Status Upload::EndFile() {
  if (!unpacker_) return absl::OkStatus();
  ABSL_RETURN_IF_ERROR(unpacker_->Finish());
  return parser_->Finish();
}

absl::Status Upload::AddText(std::string_view text) {
  text_bytes_ += std::ssize(text);
  return text_bytes_ > kMaxTextBytes ? TooLarge() : parser_->Add(text);
}

absl::StatusOr<std::unique_ptr<TableReader>> Upload::MakeReader(const Header& header) {
  for (const std::string& column : header.columns) {
    if (column.size() <= kMaxNameBytes) continue;
    return FileError({header.file, header.line, column},
                     absl::StrCat("the name is longer than ", kMaxNameBytes, " bytes. Shorten it."),
                     "INVALID_NAME");
  }
  if (IsReferenceData(header)) return MakeReferenceReader(header, times_, contents_);
  if (const Columns columns(header); columns.Has(Field::kTime)) {
    const std::string& name = header.columns[columns.Of(Field::kTime)];
    if (!absl::EqualsIgnoreCase(name, "timestamp")) foreign_time_column_ = name;
  }
  return MakeTrackReader(header, now_ms_, times_, contents_);
}

}  // namespace misa::ingestion
