// Writes GeoTIFF. Only the habitat service's converter loads GDAL, which takes a tenth of a second
// and a hundred libraries, and a plain grid needs little of the format.

#ifndef MISA_COMMON_GEO_GEOTIFF_H_
#define MISA_COMMON_GEO_GEOTIFF_H_

#include <map>
#include <string>
#include <vector>

#include "common/base/status.h"

namespace misa::geo {

// Values on square cells of WGS84 latitude and longitude.
struct LatLngGrid {
  double north = 90;   // The outer edge of the first row.
  double west = -180;  // The outer edge of the first column. The last may lie past the date line.
  double cell_degrees = 1;
  int column_count = 0;
  int row_count = 0;
  // One or more bands, each row by row from the north-west. NaN is no data.
  std::vector<float> values;
  std::vector<std::string> band_names;          // Optional.
  std::map<std::string, std::string> metadata;  // For GDAL and QGIS to show.
};

// Fails unless the values fill whole bands, and take less than 2 GiB.
absl::StatusOr<std::string> EncodeGeoTiff(const LatLngGrid& grid);

}  // namespace misa::geo

#endif  // MISA_COMMON_GEO_GEOTIFF_H_
