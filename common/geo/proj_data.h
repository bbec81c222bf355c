// Where PROJ's database of coordinate systems is.

#ifndef MISA_COMMON_GEO_PROJ_DATA_H_
#define MISA_COMMON_GEO_PROJ_DATA_H_

#include <filesystem>
#include <vector>

#include "common/base/status.h"

namespace misa::geo {

// Beside the library that this process has loaded. Empty if PROJ must find it by itself.
std::filesystem::path ProjDataDirectory();

// The descriptors by which this process holds the database open, for a sandbox to keep. Fails if
// there is no database.
absl::StatusOr<std::vector<int>> OpenProjDatabase();

}  // namespace misa::geo

#endif  // MISA_COMMON_GEO_PROJ_DATA_H_
