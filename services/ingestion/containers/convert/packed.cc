#include "services/ingestion/containers/convert/packed.h"

#include <archive.h>
#include <archive_entry.h>

#include <algorithm>

#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"

#include "services/ingestion/containers/limits.h"

namespace misa::ingestion {
namespace {

constexpr size_t kUnpackedPieceBytes = 64 << 10;
constexpr size_t kTarBlockBytes = 512;

std::string CleanName(archive_entry* entry) {
  const char* name = archive_entry_pathname(entry);
  if (name == nullptr) name = archive_entry_pathname_utf8(entry);
  const auto is_a_name = [](std::string_view it) { return !it.empty() && it != "." && it != ".."; };
  return absl::StrJoin(
      absl::StrSplit(name == nullptr ? "unnamed" : name, absl::ByAnyChar("/\\"), is_a_name), "/");
}

// libarchive takes a tar that is cut between two members for a whole one.
bool LacksTarsEnd(std::string_view bytes) {
  return bytes.size() < kTarBlockBytes ||
         bytes.find_first_not_of('\0', bytes.size() - kTarBlockBytes) != std::string_view::npos;
}

}  // namespace

void PackedFiles::Free::operator()(archive* handle) const { archive_read_free(handle); }

PackedFiles::PackedFiles(std::string_view file, int64_t& allowance_bytes)
    : file_(file), allowance_bytes_(&allowance_bytes), archive_(archive_read_new()) {}

absl::StatusOr<PackedFiles> PackedFiles::OpenArchive(const SourceFile& file,
                                                     int64_t& allowance_bytes) {
  PackedFiles files(file.name, allowance_bytes);
  // The streaming reader would not miss the end of a zip that is cut off.
  archive_read_support_format_zip_seekable(files.archive_.get());
  archive_read_support_format_7zip(files.archive_.get());
  archive_read_support_format_tar(files.archive_.get());
  ABSL_RETURN_IF_ERROR(files.Start(file.bytes));
  const bool is_tar = !file.bytes.starts_with("PK") && !file.bytes.starts_with("7z");
  if (is_tar && LacksTarsEnd(file.bytes)) return Damaged(file.name, "archive");
  return files;
}

absl::StatusOr<PackedFiles> PackedFiles::OpenStream(const SourceFile& file,
                                                    int64_t& allowance_bytes) {
  PackedFiles files(file.name, allowance_bytes);
  archive_read_support_filter_bzip2(files.archive_.get());
  archive_read_support_filter_gzip(files.archive_.get());
  archive_read_support_filter_xz(files.archive_.get());
  archive_read_support_filter_zstd(files.archive_.get());
  archive_read_support_format_raw(files.archive_.get());
  ABSL_RETURN_IF_ERROR(files.Start(file.bytes));
  if (archive_filter_count(files.archive_.get()) < 2) return Damaged(file.name, "archive");
  return files;
}

absl::StatusOr<std::vector<std::string>> PackedFiles::List(const SourceFile& file,
                                                           int64_t allowance_bytes) {
  ABSL_ASSIGN_OR_RETURN(PackedFiles files, OpenArchive(file, allowance_bytes));
  std::vector<std::string> names;
  while (true) {
    ABSL_ASSIGN_OR_RETURN(const bool found, files.Next());
    if (!found) return names;
    if (files.stated_size_ > allowance_bytes) return UnpacksPastTheLimit(file.name);
    allowance_bytes -= files.stated_size_;
    if (names.size() == kMaxFileCount) return ImportTooLarge();
    names.push_back(files.name_);
  }
}

absl::StatusOr<bool> PackedFiles::Next() {
  archive_entry* entry = nullptr;
  do {
    const int result = archive_read_next_header(archive_.get(), &entry);
    if (result == ARCHIVE_EOF) return false;
    if (result != ARCHIVE_OK && result != ARCHIVE_WARN) return Fault();
  } while (archive_entry_filetype(entry) != AE_IFREG || archive_entry_hardlink_is_set(entry) != 0);
  if (archive_entry_is_encrypted(entry) != 0) {
    return FileError({file_}, "it has a password. Unpack it, and import the folder.");
  }
  name_ = CleanName(entry);
  stated_size_ = std::max<int64_t>(archive_entry_size(entry), 0);
  return true;
}

absl::StatusOr<std::string_view> PackedFiles::Read() {
  buffer_.resize(kUnpackedPieceBytes);
  const la_ssize_t count = archive_read_data(archive_.get(), buffer_.data(), buffer_.size());
  if (count < 0) return Fault();
  *allowance_bytes_ -= count;
  if (*allowance_bytes_ < 0) return UnpacksPastTheLimit(file_);
  return std::string_view(buffer_.data(), count);
}

absl::Status PackedFiles::Start(std::string_view bytes) {
  const int result = archive_read_open_memory(archive_.get(), bytes.data(), bytes.size());
  return result == ARCHIVE_OK ? absl::OkStatus() : Damaged(file_, "archive");
}

absl::Status PackedFiles::Fault() const {
  const char* const detail = archive_error_string(archive_.get());
  return Damaged(file_, "archive", detail == nullptr ? "" : detail);
}

}  // namespace misa::ingestion
