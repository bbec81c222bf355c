#include "common/track/simulator.h"

#include <algorithm>

#include "tests/support/status.h"

namespace misa {
namespace {

double FarthestKm(const Track& track) {
  double farthest = 0;
  for (const Fix& fix : track.fixes) {
    farthest = std::max(farthest, geo::DistanceKm(track.fixes.front().place, fix.place));
  }
  return farthest;
}

TEST(Simulator, TheSeedDecidesTheTracks) {
  const auto first = [](uint64_t seed) {
    return SimulateMigrations({.seed = seed, .day_count = 10}).front().fixes;
  };
  EXPECT_EQ(first(1), first(1));
  EXPECT_NE(first(1), first(2));
}

TEST(Simulator, MigrantsGoAndReturnWhileResidentsStay) {
  const std::vector<Track> tracks =
      SimulateMigrations({.animal_count = 2, .resident_count = 1, .day_count = 365});
  EXPECT_GT(FarthestKm(tracks[0]), 3500);
  EXPECT_LT(geo::DistanceKm(tracks[0].fixes.front().place, tracks[0].fixes.back().place), 50);
  EXPECT_LT(FarthestKm(tracks[1]), 50);
}

}  // namespace
}  // namespace misa
