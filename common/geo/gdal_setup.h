#ifndef MISA_COMMON_GEO_GDAL_SETUP_H_
#define MISA_COMMON_GEO_GDAL_SETUP_H_

#include <vector>

#include "common/base/status.h"

namespace misa::geo {

// Readies GDAL for a process that is about to give up opening files: it is quiet, keeps no side
// files, and has PROJ's database open. Gives the descriptors that a sandbox must keep for that.
absl::StatusOr<std::vector<int>> PrepareGdal();

}  // namespace misa::geo

#endif  // MISA_COMMON_GEO_GDAL_SETUP_H_
