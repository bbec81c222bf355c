#include "common/backup/file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "common/base/disk_error.h"
#include "common/process/descriptors.h"

namespace misa::backup {

absl::StatusOr<File> File::Open(const std::filesystem::path& path, int flags) {
  const int descriptor = open(path.c_str(), flags | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (descriptor < 0) return DiskError(errno, "open", path);
  return File(descriptor, path);
}

absl::StatusOr<File> File::Duplicate(int descriptor, std::string name) {
  const int copy = fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
  if (copy < 0) return DiskError(errno, "use", name);
  return File(copy, std::move(name));
}

File::~File() {
  if (descriptor_ >= 0) close(descriptor_);
}

absl::StatusOr<std::string> File::Read(size_t size) {
  std::string bytes(size, '\0');
  size_t filled = 0;
  while (filled < size) {
    const ssize_t count = read(descriptor_, bytes.data() + filled, size - filled);
    if (count == 0) break;
    if (count < 0 && errno != EINTR) return DiskError(errno, "read", name_);
    if (count > 0) filled += count;
  }
  bytes.resize(filled);
  return bytes;
}

absl::Status File::Write(std::string_view bytes) {
  return WriteAll(descriptor_, bytes) ? absl::OkStatus() : DiskError(errno, "write", name_);
}

absl::StatusOr<bool> File::TryLock(Sharing sharing) {
  const int kind = sharing == Sharing::kShared ? LOCK_SH : LOCK_EX;
  if (flock(descriptor_, kind | LOCK_NB) == 0) return true;
  if (errno == EWOULDBLOCK) return false;
  return DiskError(errno, "lock", name_);
}

}  // namespace misa::backup
