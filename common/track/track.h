#ifndef MISA_COMMON_TRACK_TRACK_H_
#define MISA_COMMON_TRACK_TRACK_H_

#include <string>
#include <vector>

#include "absl/time/time.h"

#include "common/geo/sphere.h"

namespace misa {

// Where an animal was at one moment.
struct Fix {
  absl::Time time;
  geo::LatLng place;
  float error_m = 0;  // About one standard deviation of the place; 0 when unknown.

  bool operator==(const Fix&) const = default;
};

// One animal's usable fixes, in strictly increasing time.
struct Track {
  std::string animal;  // Tells the animal from all others in its study.
  std::vector<Fix> fixes;
};

}  // namespace misa

#endif  // MISA_COMMON_TRACK_TRACK_H_
