#include "services/ingestion/reading/upload.h"

#include <utility>

#include "absl/functional/bind_front.h"
#include "absl/strings/str_cat.h"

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

Upload::Upload(Tables tables) : tables_(std::move(tables)) {}

absl::Status Upload::StartFile(std::string_view name) {
  ABSL_RETURN_IF_ERROR(EndFile());
  if (++file_count_ > kMaxFileCount) return TooLarge();
  tables_.StartText({.file = std::string(name)});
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
  return std::move(tables_).Finish();
}

absl::Status Upload::EndFile() {
  if (!unpacker_) return absl::OkStatus();
  ABSL_RETURN_IF_ERROR(unpacker_->Finish());
  return tables_.EndTable();
}

absl::Status Upload::AddText(std::string_view text) {
  text_bytes_ += std::ssize(text);
  return text_bytes_ > kMaxTextBytes ? TooLarge() : tables_.AddText(text);
}

}  // namespace misa::ingestion
