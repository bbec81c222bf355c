#include "common/backup/kept_files.h"

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_split.h"

#include "common/base/disk_error.h"
#include "common/base/files.h"

namespace misa::backup {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kCheckpointFolder = "checkpoints";

// A service's directory may be the root of a volume, and so have a lost+found.
constexpr auto kOtherNames = std::to_array<std::string_view>(
    {"lock", "scratch", kRestoreFolder, kCheckpointFolder, "lost+found"});

// It also rules out a TemporaryDirectory, and what file servers add, such as .snapshot.
bool IsKeptName(std::string_view name) {
  return !name.empty() && !name.starts_with('.') && !name.starts_with("misa-") &&
         !absl::StrContains(name, '\0');
}

// A name with a dot could be that of a database's file.
bool IsKeptFolder(std::string_view name) {
  return std::ranges::count(kOtherNames, name) == 0 && !absl::StrContains(name, '.');
}

absl::StatusOr<std::vector<fs::directory_entry>> ListEntries(const fs::path& directory) {
  std::vector<fs::directory_entry> entries;
  std::error_code error;
  for (fs::directory_iterator entry(directory, error); entry != end(entry);
       entry.increment(error)) {
    if (IsKeptName(entry->path().filename().native())) entries.push_back(*entry);
  }
  if (error) return DiskError(error.value(), "list", directory);
  return entries;
}

absl::StatusOr<std::vector<fs::path>> ListKeptFolders(const fs::path& directory) {
  ABSL_ASSIGN_OR_RETURN(const std::vector<fs::directory_entry> entries, ListEntries(directory));
  std::vector<fs::path> names;
  for (const fs::directory_entry& entry : entries) {
    const std::string name = entry.path().filename();
    std::error_code gone;
    if (entry.is_directory(gone) && IsKeptFolder(name)) names.emplace_back(name);
  }
  return names;
}

}  // namespace

bool IsKeptPath(std::string_view path) {
  const std::vector<std::string_view> names = absl::StrSplit(path, '/');
  return names.size() > 1 && std::ranges::all_of(names, IsKeptName) && IsKeptFolder(names[0]);
}

absl::StatusOr<std::vector<fs::path>> LinkKeptFiles(const fs::path& from, const fs::path& to) {
  ABSL_ASSIGN_OR_RETURN(std::vector<fs::path> folders, ListKeptFolders(from));
  std::vector<fs::path> linked;
  while (!folders.empty()) {
    const fs::path folder = std::move(folders.back());
    folders.pop_back();
    ABSL_ASSIGN_OR_RETURN(const auto entries, ListEntries(from / folder));
    ABSL_RETURN_IF_ERROR(MakePrivateDirectory(to / folder));
    for (const fs::directory_entry& entry : entries) {
      const fs::path path = folder / entry.path().filename();
      std::error_code error;
      const bool is_folder = entry.is_directory(error);
      if (!error && !is_folder) fs::create_hard_link(entry.path(), to / path, error);
      if (error) return DiskError(error.value(), "link", entry.path());
      (is_folder ? folders : linked).push_back(path);
    }
  }
  std::ranges::sort(linked);
  return linked;
}

absl::Status ReplaceKeptFiles(const fs::path& from, const fs::path& to) {
  ABSL_ASSIGN_OR_RETURN(const std::vector<fs::path> old_folders, ListKeptFolders(to));
  for (const fs::path& folder : old_folders) ABSL_RETURN_IF_ERROR(RemoveTree(to / folder));
  ABSL_RETURN_IF_ERROR(RemoveTree(to / kCheckpointFolder));
  ABSL_RETURN_IF_ERROR(LinkKeptFiles(from, to).status());
  ABSL_ASSIGN_OR_RETURN(const std::vector<fs::path> new_folders, ListKeptFolders(to));
  for (const fs::path& folder : new_folders) ABSL_RETURN_IF_ERROR(SyncTree(to / folder));
  return Sync(to);
}

absl::Status RemoveTree(const fs::path& path) {
  std::error_code error;
  fs::remove_all(path, error);
  return error ? DiskError(error.value(), "remove", path) : absl::OkStatus();
}

}  // namespace misa::backup
