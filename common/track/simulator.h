// Invented migrations, for the demo study, tests and benchmarks.

#ifndef MISA_COMMON_TRACK_SIMULATOR_H_
#define MISA_COMMON_TRACK_SIMULATOR_H_

#include <cstdint>
#include <vector>

#include "absl/time/time.h"

#include "common/geo/sphere.h"
#include "common/track/track.h"

namespace misa {

struct SimulationOptions {
  uint64_t seed = 1;
  int animal_count = 12;
  int resident_count = 2;  // So many of the animals, the last ones, never migrate.
  absl::Time start = absl::FromUnixSeconds(1654041600);  // 2022-06-01.
  int day_count = 827;                                   // To the middle of an autumn migration.
  absl::Duration fix_interval = absl::Hours(3);
  // From the breeding range, by way of the stopovers, to the wintering range. At least two places.
  std::vector<geo::LatLng> flyway = {{52, 12}, {46, 5}, {40, -2}, {33, -6}, {23, -12}, {15, -10}};
};

// Simulates soaring birds that keep to their own sites and dates from year to year, travel by day,
// wait out bad weather, and carry tags that miss fixes and fall silent for days. The animals are
// named "sim-01", "sim-02" and so on. The same options give the same tracks.
std::vector<Track> SimulateMigrations(const SimulationOptions& options);

}  // namespace misa

#endif  // MISA_COMMON_TRACK_SIMULATOR_H_
