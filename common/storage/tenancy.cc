#include "common/storage/tenancy.h"

#include <filesystem>

namespace misa::storage {
namespace {

void RemoveAbandoned(const std::filesystem::path& parent) {
  std::error_code ignored;  // What stays is only in the way of free space.
  for (const auto& entry : std::filesystem::directory_iterator(parent, ignored)) {
    if (!entry.is_directory(ignored)) continue;
    if (FileLock::Acquire(entry.path() / "lock", absl::ZeroDuration()).ok()) {
      std::filesystem::remove_all(entry.path(), ignored);
    }
  }
}

}  // namespace

absl::StatusOr<Tenancy> Tenancy::Begin(Home& home) {
  ABSL_RETURN_IF_ERROR(MakePrivateDirectory(home.directory));
  std::optional<FileLock> sole_use;
  if (home.database_url.empty()) {
    ABSL_ASSIGN_OR_RETURN(FileLock lock,
                          FileLock::Acquire(home.directory / "lock", absl::Seconds(5)));
    sole_use.emplace(std::move(lock));
  }
  // Without this, another replica could take the new directory for abandoned before it is locked.
  const std::filesystem::path parent = home.directory / "scratch";
  ABSL_ASSIGN_OR_RETURN(const FileLock door, FileLock::Acquire(parent / "lock", absl::Minutes(1)));
  RemoveAbandoned(parent);
  ABSL_ASSIGN_OR_RETURN(TemporaryDirectory scratch, TemporaryDirectory::Create(parent));
  ABSL_ASSIGN_OR_RETURN(FileLock alive,
                        FileLock::Acquire(scratch.path() / "lock", absl::ZeroDuration()));
  home.scratch = scratch.path();
  return Tenancy(std::move(sole_use), std::move(alive), std::move(scratch));
}

}  // namespace misa::storage
