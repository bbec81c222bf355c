#ifndef MISA_SERVICES_HABITAT_LAYERS_LAND_H_
#define MISA_SERVICES_HABITAT_LAYERS_LAND_H_

#include "common/geo/sphere.h"

namespace misa::habitat {

// Whether the middle of the place's cell of 5 arc minutes (9 km) is land, by Natural Earth. Lakes
// count as land, and the Caspian as sea. False for a place that is not valid. Thread-safe.
bool IsLand(geo::LatLng place);

}  // namespace misa::habitat

#endif  // MISA_SERVICES_HABITAT_LAYERS_LAND_H_
