#include "services/ingestion/queries/simplifier.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

#include "tests/services/ingestion/fixture.h"

namespace misa::ingestion {
namespace {

constexpr double kPixel = 1.0 / (256 << 6);  // At zoom 6.

double NorthingOf(double latitude) {
  return std::log(std::tan((45 + latitude / 2) * std::numbers::pi / 180)) / (2 * std::numbers::pi);
}

// Where playback shows the animal: x and y in widths of the world.
std::pair<double, double> Playback(const std::vector<Fix>& line, absl::Time time) {
  const auto to = std::ranges::lower_bound(line.begin() + 1, line.end(), time, {}, &Fix::time);
  const Fix& from = *(to - 1);
  const double fraction = absl::FDivDuration(time - from.time, to->time - from.time);
  const double eastward = std::remainder(to->place.longitude - from.place.longitude, 360);
  return {(from.place.longitude + fraction * eastward) / 360,
          std::lerp(NorthingOf(from.place.latitude), NorthingOf(to->place.latitude), fraction)};
}

double PlaybackError(const std::vector<Fix>& line, const Fix& fix) {
  const auto [x, y] = Playback(line, fix.time);
  return std::hypot(std::remainder(x - fix.place.longitude / 360, 1),
                    y - NorthingOf(fix.place.latitude));
}

double WorstPlaybackError(const std::vector<Fix>& line, const std::vector<Fix>& fixes) {
  double worst = 0;
  for (const Fix& fix : fixes) worst = std::max(worst, PlaybackError(line, fix));
  return worst;
}

// Drifts east across the date line, with rests.
std::vector<Fix> Wander(int seed, int fix_count) {
  std::mt19937 random(seed);
  std::normal_distribution<double> step(0, 0.02);
  std::vector<Fix> fixes;
  fixes.reserve(fix_count);
  geo::LatLng place = {50, 170};
  for (int i = 0; i < fix_count; ++i) {
    const double drift = i / 200 % 2 == 0 ? 0.01 : 0;
    place = {place.latitude + step(random),
             std::remainder(place.longitude + drift + step(random), 360)};
    fixes.push_back({Hour(i), place});
  }
  return fixes;
}

std::vector<Fix> SimplifyOne(const std::vector<Fix>& fixes, const Simplifier::Options& options) {
  Simplifier simplifier(options);
  simplifier.Add(fixes);
  return std::move(simplifier).Finish().tracks.at(0);
}

TEST(SimplifierTest, PlaybackStaysWithinTheTolerance) {
  const std::vector<Fix> fixes = Wander(1, 5000);
  const std::vector<Fix> line = SimplifyOne(fixes, {4 * kPixel, 5000});
  EXPECT_LT(line.size(), fixes.size() / 5);
  EXPECT_EQ(line.front(), fixes.front());
  EXPECT_EQ(line.back(), fixes.back());
  EXPECT_LE(WorstPlaybackError(line, fixes), 4 * kPixel);
}

TEST(SimplifierTest, AStopOnAStraightLineKeepsBothItsEnds) {
  std::vector<Fix> fixes;
  fixes.reserve(31);
  for (int hour = 0; hour <= 30; ++hour) {
    fixes.push_back({Hour(hour), {10, 1.0 * (std::min(hour, 10) + std::max(hour - 20, 0))}});
  }
  EXPECT_EQ(SimplifyOne(fixes, {kPixel, 100}),
            (std::vector{fixes[0], fixes[10], fixes[20], fixes[30]}));
}

TEST(SimplifierTest, ASteadyFlightRoundTheWorldStillGoesRoundIt) {
  std::vector<Fix> fixes;
  fixes.reserve(1000);
  for (int i = 0; i < 1000; ++i) fixes.push_back({Hour(i), {-55, std::remainder(i, 360)}});
  const std::vector<Fix> line = SimplifyOne(fixes, {kPixel, 1});
  EXPECT_LT(line.size(), 20);
  EXPECT_LE(WorstPlaybackError(line, fixes), kPixel);
}

TEST(SimplifierTest, AllTracksShareThePointsAndMeetOneTolerance) {
  Simplifier simplifier({kPixel / 100, 1000});
  for (int seed = 0; seed < 8; ++seed) simplifier.Add(Wander(seed, 2000));
  const Simplifier::Result result = std::move(simplifier).Finish();
  size_t point_count = 0;
  for (int seed = 0; seed < 8; ++seed) {
    point_count += result.tracks.at(seed).size();
    EXPECT_LE(WorstPlaybackError(result.tracks[seed], Wander(seed, 2000)),
              result.tolerance * (1 + 1e-9));
    EXPECT_EQ(result.tracks[seed], SimplifyOne(Wander(seed, 2000), {result.tolerance, 2000}));
  }
  EXPECT_THAT(point_count, ::testing::AllOf(::testing::Gt(950), ::testing::Le(1000)));
}

TEST(SimplifierTest, AWindowOnAnyTurnOfTheGlobeShowsTheSameAsTheWholeTrack) {
  const std::vector<Fix> fixes = Wander(2, 8000);
  for (const double west : {178.0, -182.0, 538.0}) {
    const std::vector<Fix> line =
        SimplifyOne(fixes, {kPixel, 8000, MapWindow{40, west, 60, west + 4}});
    EXPECT_LT(line.size(), SimplifyOne(fixes, {kPixel, 8000}).size() / 4);
    int inside_count = 0;
    for (const Fix& fix : fixes) {
      const double shown = std::remainder(Playback(line, fix.time).first * 360, 360);
      if (std::abs(fix.place.longitude) < 178 && std::abs(shown) < 178) continue;
      ASSERT_LE(PlaybackError(line, fix), kPixel);
      ++inside_count;
    }
    EXPECT_GT(inside_count, 100);
  }
}

TEST(SimplifierTest, AGrowingZigzagIsSimplifiedCorrectly) {
  std::vector<Fix> fixes;
  fixes.reserve(50'000);
  for (int i = 0; i < 50'000; ++i) fixes.push_back({Hour(i), {(i % 2 - 0.5) * i * 1e-5, 10}});
  EXPECT_LE(WorstPlaybackError(SimplifyOne(fixes, {kPixel, 50'000}), fixes), kPixel);
}

TEST(SimplifierTest, ShortTracksAndThePolesComeThrough) {
  const std::vector<Fix> fixes = {{Hour(0), {90, 0}}, {Hour(1), {-90, 180}}, {Hour(2), {90, -180}}};
  EXPECT_EQ(SimplifyOne(fixes, {kPixel, 10}), fixes);
  EXPECT_EQ(SimplifyOne({fixes[0]}, {kPixel, 10}), std::vector{fixes[0]});
  EXPECT_TRUE(SimplifyOne({}, {kPixel, 10}).empty());
}

}  // namespace
}  // namespace misa::ingestion
