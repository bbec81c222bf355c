// Files that hold one archived value.

#ifndef MISA_COMMON_TORCH_RECORDS_H_
#define MISA_COMMON_TORCH_RECORDS_H_

#include <filesystem>
#include <string>

#include "common/base/archive.h"
#include "common/base/files.h"
#include "common/base/status.h"

namespace misa {

absl::Status WriteRecord(const std::filesystem::path& file, const ArchiveFormat& format,
                         const auto& value) {
  ArchiveWriter archive;
  archive(value);
  return WriteFile(file, archive.Seal(format));
}

template <typename T>
absl::StatusOr<T> ReadRecord(const std::filesystem::path& file, const ArchiveFormat& format) {
  ABSL_ASSIGN_OR_RETURN(const std::string bytes, ReadFile(file));
  ABSL_ASSIGN_OR_RETURN(ArchiveReader archive, ArchiveReader::Open(bytes, format));
  T value;
  archive(value);
  ABSL_RETURN_IF_ERROR(archive.Finish());
  return value;
}

}  // namespace misa

#endif  // MISA_COMMON_TORCH_RECORDS_H_
