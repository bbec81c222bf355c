#ifndef MISA_SERVICES_HABITAT_LAYERS_CONVERT_GEOREFERENCE_H_
#define MISA_SERVICES_HABITAT_LAYERS_CONVERT_GEOREFERENCE_H_

#include <string>

#include "common/base/status.h"
#include "services/habitat/layers/convert/errors.h"
#include "services/habitat/layers/convert/source.h"
#include "services/habitat/layers/store/layout.h"

namespace misa::habitat {

// Where a raster lies on Earth.
struct Georeference {
  Grid grid;
  std::string crs_name;
  double cell_km = 0;  // From north to south, in the middle.
};

// `crs_text`, unless it is empty, overrides the file's. With neither, a grid whose coordinates fit
// longitudes and latitudes is taken to be in WGS84.
absl::StatusOr<Georeference> ReadGeoreference(const Source& source, const std::string& crs_text,
                                              Warnings& warnings);

}  // namespace misa::habitat

#endif  // MISA_SERVICES_HABITAT_LAYERS_CONVERT_GEOREFERENCE_H_
