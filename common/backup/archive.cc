#include "common/backup/archive.h"

#include "absl/strings/str_cat.h"

namespace misa::backup {
namespace {

constexpr std::string_view kMagic = "MISA backup\n";
constexpr uint32_t kFormatVersion = 1;
constexpr size_t kWordBytes = 4;

std::string EncodeWord(uint32_t word) {
  std::string bytes;
  for (size_t i = 0; i < kWordBytes; ++i) bytes += static_cast<char>(word >> (8 * i));
  return bytes;
}

uint32_t DecodeWord(std::string_view bytes) {
  uint32_t word = 0;
  for (size_t i = 0; i < kWordBytes; ++i) {
    word |= uint32_t{static_cast<uint8_t>(bytes[i])} << (8 * i);
  }
  return word;
}

}  // namespace

absl::StatusOr<ArchiveWriter> ArchiveWriter::Start(File file) {
  ABSL_RETURN_IF_ERROR(file.Write(kMagic));
  ArchiveWriter writer(std::move(file));
  ABSL_RETURN_IF_ERROR(writer.WriteWithChecksum(EncodeWord(kFormatVersion)));
  return writer;
}

absl::Status ArchiveWriter::Write(const Record& record) {
  std::string bytes = record.SerializeAsString();
  // With a checksum of its own, a damaged length cannot pass for a truncation.
  ABSL_RETURN_IF_ERROR(WriteWithChecksum(EncodeWord(bytes.size())));
  return WriteWithChecksum(std::move(bytes));
}

absl::Status ArchiveWriter::WriteWithChecksum(std::string bytes) {
  checksum_ = absl::ExtendCrc32c(checksum_, bytes);
  bytes += EncodeWord(static_cast<uint32_t>(checksum_));
  return file_.Write(bytes);
}

absl::StatusOr<ArchiveReader> ArchiveReader::Start(File file) {
  ABSL_ASSIGN_OR_RETURN(const std::string magic, file.Read(kMagic.size()));
  if (!kMagic.starts_with(magic)) {
    return InvalidArgument("NOT_A_BACKUP",
                           "That is not a file that `misa backup` wrote. If it is compressed or "
                           "encrypted, unpack it first.");
  }
  ArchiveReader reader(std::move(file));
  reader.position_bytes_ = std::ssize(magic);
  ABSL_ASSIGN_OR_RETURN(const std::string version, reader.ReadWithChecksum(kWordBytes));
  if (DecodeWord(version) != kFormatVersion) {
    return TooNew(absl::StrCat("its format has version ", DecodeWord(version)));
  }
  return reader;
}

absl::StatusOr<Record> ArchiveReader::Read() {
  ABSL_ASSIGN_OR_RETURN(const std::string length, ReadWithChecksum(kWordBytes));
  if (DecodeWord(length) > kMaxRecordBytes) return Damaged("a record is too long");
  ABSL_ASSIGN_OR_RETURN(const std::string bytes, ReadWithChecksum(DecodeWord(length)));
  Record record;
  if (!record.ParseFromString(bytes)) return Damaged("a record cannot be read");
  if (record.has_end()) {
    ABSL_ASSIGN_OR_RETURN(const std::string rest, file_.Read(1));
    if (!rest.empty()) return Damaged("something follows its end");
  }
  return record;
}

absl::StatusOr<std::string> ArchiveReader::ReadWithChecksum(size_t size) {
  ABSL_ASSIGN_OR_RETURN(std::string bytes, file_.Read(size + kWordBytes));
  if (bytes.size() < size + kWordBytes) return Truncated();
  const uint32_t stated = DecodeWord(std::string_view(bytes).substr(size));
  position_bytes_ += std::ssize(bytes);
  bytes.resize(size);
  checksum_ = absl::ExtendCrc32c(checksum_, bytes);
  if (static_cast<uint32_t>(checksum_) != stated) {
    return Damaged(absl::StrCat("the checksum before byte ", position_bytes_, " is wrong"));
  }
  return bytes;
}

}  // namespace misa::backup
