#ifndef MISA_SERVICES_HABITAT_LAYERS_STORE_PROJECTION_H_
#define MISA_SERVICES_HABITAT_LAYERS_STORE_PROJECTION_H_

#include <memory>
#include <string>

#include "common/base/status.h"
#include "common/geo/proj_operation.h"
#include "common/geo/sphere.h"

namespace misa::habitat {

// A place in a raster's own coordinate system.
struct MapPoint {
  double x = 0;
  double y = 0;
};

// Takes WGS84 places to a raster's coordinates. Not thread-safe, and cheap to make.
class Projection {
 public:
  // `pipeline` is a PROJ string from degrees of longitude and latitude, or empty to keep those. It
  // may come from an upload, so PROJ gets no files and no network: one that needs a grid is
  // refused.
  static absl::StatusOr<Projection> Create(const std::string& pipeline);

  // Not finite where the projection has no such place.
  MapPoint Project(geo::LatLng place) const;

 private:
  std::shared_ptr<geo::ProjOperation> operation_;  // Null for an empty pipeline.
};

}  // namespace misa::habitat

#endif  // MISA_SERVICES_HABITAT_LAYERS_STORE_PROJECTION_H_
