#ifndef MISA_COMMON_BACKUP_FILE_H_
#define MISA_COMMON_BACKUP_FILE_H_

#include <filesystem>
#include <string>
#include <string_view>
#include <utility>

#include "common/base/status.h"

namespace misa::backup {

// An open file or pipe, for what is too large to hold in memory. Errors name it.
class File {
 public:
  enum class Sharing { kShared, kExclusive };

  // `flags` are those of open(). A new file is for this user alone.
  static absl::StatusOr<File> Open(const std::filesystem::path& path, int flags);

  // A second handle on standard input or output.
  static absl::StatusOr<File> Duplicate(int descriptor, std::string name);

  File(File&& other) noexcept
      : descriptor_(std::exchange(other.descriptor_, -1)), name_(std::move(other.name_)) {}
  File& operator=(File&&) = delete;
  ~File();

  // Gives fewer bytes only at the end.
  absl::StatusOr<std::string> Read(size_t size);

  absl::Status Write(std::string_view bytes);

  // False if another handle's lock is in the way. A lock lasts until this handle or its process
  // ends.
  absl::StatusOr<bool> TryLock(Sharing sharing);

 private:
  File(int descriptor, std::string name) : descriptor_(descriptor), name_(std::move(name)) {}

  int descriptor_;
  std::string name_;
};

}  // namespace misa::backup

#endif  // MISA_COMMON_BACKUP_FILE_H_
