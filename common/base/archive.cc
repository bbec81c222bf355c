#include "common/base/archive.h"

#include "absl/crc/crc32c.h"
#include "absl/strings/str_cat.h"

namespace misa {
namespace {

uint32_t Checksum(std::string_view bytes) {
  return static_cast<uint32_t>(absl::ComputeCrc32c(bytes));
}

}  // namespace

absl::Status ArchiveFormat::Damaged() const {
  return Error(absl::StatusCode::kDataLoss, absl::StrCat(reason, "_DAMAGED"),
               absl::StrCat(name, " is damaged. ", remedy));
}

std::string ArchiveWriter::Seal(const ArchiveFormat& format) const {
  ArchiveWriter header;
  header(format.version, Checksum(body_));
  return absl::StrCat(format.magic, header.body_, body_);
}

void ArchiveWriter::Put(const std::string& text) {
  Put<uint64_t>(text.size());
  body_ += text;
}

void ArchiveWriter::Put(absl::Time time) {
  const int64_t seconds = absl::ToUnixSeconds(time);
  Put(seconds);
  Put<int32_t>(absl::ToInt64Nanoseconds(time - absl::FromUnixSeconds(seconds)));
}

absl::StatusOr<ArchiveReader> ArchiveReader::Open(std::string_view bytes,
                                                  const ArchiveFormat& format) {
  ArchiveReader reader(bytes, format);
  const bool has_magic = reader.Take(format.magic.size()) == format.magic;
  uint32_t version = 0;
  uint32_t checksum = 0;
  reader(version, checksum);
  if (!has_magic || !reader.sound_) return format.Damaged();
  if (version != format.version) {
    return FailedPrecondition(
        absl::StrCat(format.reason, "_FORMAT_UNSUPPORTED"),
        absl::StrCat(format.name, " has format ", version, ", and this program reads format ",
                     format.version, ". ", format.remedy));
  }
  if (checksum != Checksum(reader.rest_)) return format.Damaged();
  return reader;
}

absl::Status ArchiveReader::Finish() const {
  return sound_ && rest_.empty() ? absl::OkStatus() : format_.Damaged();
}

void ArchiveReader::Get(bool& value) {
  uint8_t byte = 0;
  Get(byte);
  value = byte != 0;
}

void ArchiveReader::Get(std::string& text) {
  uint64_t size = 0;
  Get(size);
  text = Take(size);
}

void ArchiveReader::Get(absl::Time& time) {
  int64_t seconds = 0;
  int32_t nanoseconds = 0;
  (*this)(seconds, nanoseconds);
  time = absl::FromUnixSeconds(seconds) + absl::Nanoseconds(nanoseconds);
}

std::string_view ArchiveReader::Take(size_t size) {
  if (size > rest_.size()) sound_ = false;
  if (!sound_) return {};
  const std::string_view taken = rest_.substr(0, size);
  rest_.remove_prefix(size);
  return taken;
}

}  // namespace misa
