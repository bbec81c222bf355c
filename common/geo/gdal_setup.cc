#include "common/geo/gdal_setup.h"

#include <cpl_conv.h>
#include <ogr_srs_api.h>

#include <array>
#include <filesystem>

#include "common/geo/proj_data.h"

namespace misa::geo {

absl::StatusOr<std::vector<int>> PrepareGdal() {
  if (const std::filesystem::path data = ProjDataDirectory(); !data.empty()) {
    const std::array<const char*, 2> paths = {data.c_str(), nullptr};
    OSRSetPROJSearchPaths(paths.data());
  }
  CPLSetErrorHandler(CPLQuietErrorHandler);
  CPLSetConfigOption("GDAL_PAM_ENABLED", "NO");
  OGRSpatialReferenceH wgs84 = OSRNewSpatialReference(nullptr);
  OSRImportFromEPSG(wgs84, 4326);  // GDAL opens the database at its first use.
  OSRRelease(wgs84);
  return OpenProjDatabase();
}

}  // namespace misa::geo
