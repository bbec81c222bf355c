#include "common/geo/proj_data.h"

#include <dlfcn.h>
#include <proj.h>

#include <string>

namespace misa::geo {

std::filesystem::path ProjDataDirectory() {
  // The conda environment and the image both keep share/ beside lib/.
  Dl_info library = {};
  dladdr(reinterpret_cast<void*>(&proj_info), &library);
  const std::filesystem::path data =
      (std::filesystem::path(library.dli_fname).parent_path() / "../share/proj").lexically_normal();
  std::error_code error;
  return std::filesystem::exists(data / "proj.db", error) ? data : "";
}

absl::StatusOr<std::vector<int>> OpenProjDatabase() {
  if (const std::filesystem::path data = ProjDataDirectory(); !data.empty()) {
    const char* const path = data.c_str();
    proj_context_set_search_paths(nullptr, 1, &path);
  }
  proj_log_level(nullptr, PJ_LOG_NONE);
  const char* const database = proj_context_get_database_path(nullptr);
  if (database == nullptr) return absl::InternalError("PROJ's database, proj.db, is missing.");
  std::vector<int> descriptors;
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd", error)) {
    if (std::filesystem::equivalent(entry.path(), database, error)) {
      descriptors.push_back(std::stoi(entry.path().filename()));
    }
  }
  return descriptors;
}

}  // namespace misa::geo
