#include "common/base/files.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"

#include "common/base/disk_error.h"

namespace misa {
namespace {

namespace fs = std::filesystem;

}  // namespace

absl::StatusOr<std::string> ReadFile(const fs::path& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) return DiskError(errno, "read", path);
  // A stream opens a folder, and finds it empty.
  if (std::error_code error; fs::is_directory(path, error)) return DiskError(EISDIR, "read", path);
  std::ostringstream contents;
  contents << file.rdbuf();
  return std::move(contents).str();
}

absl::Status WriteFile(const fs::path& path, std::string_view contents) {
  std::ofstream file(path, std::ios::binary);
  file << contents;
  file.close();
  return file ? absl::OkStatus() : DiskError(errno, "write", path);
}

absl::Status CreatePrivateFile(const fs::path& path, std::string_view contents) {
  const fs::path directory = path.has_parent_path() ? path.parent_path() : ".";
  ABSL_ASSIGN_OR_RETURN(const TemporaryDirectory staging, TemporaryDirectory::Create(directory));
  const fs::path draft = staging.path() / "draft";
  ABSL_RETURN_IF_ERROR(WriteFile(draft, contents));
  ABSL_RETURN_IF_ERROR(Sync(draft));
  if (chmod(draft.c_str(), S_IRUSR | S_IWUSR) != 0 ||
      (link(draft.c_str(), path.c_str()) != 0 && errno != EEXIST)) {
    return DiskError(errno, "create", path);
  }
  return Sync(directory);
}

absl::Status MakePrivateDirectory(const fs::path& path) {
  std::error_code error;
  if (fs::create_directories(path, error)) fs::permissions(path, fs::perms::owner_all, error);
  return error ? DiskError(error.value(), "create", path) : absl::OkStatus();
}

absl::Status Sync(const fs::path& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return DiskError(errno, "open", path);
  const absl::Cleanup closer = [descriptor] { close(descriptor); };
  return fsync(descriptor) == 0 ? absl::OkStatus() : DiskError(errno, "sync", path);
}

absl::Status SyncTree(const fs::path& directory) {
  std::error_code error;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(directory, error)) {
    ABSL_RETURN_IF_ERROR(Sync(entry.path()));
  }
  return error ? DiskError(error.value(), "list", directory) : Sync(directory);
}

absl::StatusOr<FileLock> FileLock::Acquire(const fs::path& path, absl::Duration patience) {
  ABSL_RETURN_IF_ERROR(MakePrivateDirectory(path.parent_path()));
  FileLock lock(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  if (lock.descriptor_ < 0) return DiskError(errno, "open", path);
  const absl::Time deadline = absl::Now() + patience;
  while (flock(lock.descriptor_, LOCK_EX | LOCK_NB) != 0) {
    if (errno != EWOULDBLOCK) return DiskError(errno, "lock", path);
    if (absl::Now() >= deadline) {
      return absl::AlreadyExistsError(
          absl::StrCat("Another MISA is using ", path.parent_path().native(),
                       ". Stop it, or give this one another data directory."));
    }
    absl::SleepFor(absl::Milliseconds(20));
  }
  return lock;
}

FileLock::FileLock(FileLock&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}

FileLock::~FileLock() {
  if (descriptor_ >= 0) close(descriptor_);
}

absl::StatusOr<TemporaryDirectory> TemporaryDirectory::Create(const fs::path& parent) {
  std::error_code error;
  const fs::path place = parent.empty() ? fs::temp_directory_path(error) : parent;
  if (error) return DiskError(error.value(), "use", "the directory in TMPDIR");
  std::string name = place / "misa-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) return DiskError(errno, "create a directory in", place);
  return TemporaryDirectory(name);
}

TemporaryDirectory::TemporaryDirectory(TemporaryDirectory&& other) noexcept
    : path_(std::exchange(other.path_, {})) {}

TemporaryDirectory::~TemporaryDirectory() {
  std::error_code ignored;
  if (!path_.empty()) fs::remove_all(path_, ignored);
}

}  // namespace misa
