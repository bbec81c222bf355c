// An invented landscape for simulated birds.

#ifndef MISA_CLI_UP_LANDSCAPE_H_
#define MISA_CLI_UP_LANDSCAPE_H_

#include <string>
#include <vector>

#include "absl/types/span.h"

#include "common/geo/geotiff.h"
#include "common/track/track.h"

namespace misa::cli {

struct SimulatedLayer {
  std::string name;
  std::string units;
  std::string legend;    // CSV, for a layer of classes.
  geo::LatLngGrid grid;  // One band, or one for each month.
};

// Five layers from West Africa to the Baltic. Wherever the animals stay there is a wetland, among
// many that they never visit, and it greens the land around it. Elevation has nothing to do with
// them. So a habitat model has both something to find and something to ignore.
std::vector<SimulatedLayer> SimulateLandscape(absl::Span<const Track> tracks);

}  // namespace misa::cli

#endif  // MISA_CLI_UP_LANDSCAPE_H_
