#include "common/geo/region.h"

#include <cmath>
#include <numbers>
#include <random>

#include "tests/support/status.h"

namespace misa::geo {
namespace {

using misa::testing::Must;

Line MapBox(double south, double west, double north, double east) {
  return {{south, west}, {south, east}, {north, east}, {north, west}};
}

bool Holds(const Region& region, double latitude, double longitude) {
  return region.Contains(ToVector({latitude, longitude}));
}

TEST(RegionTest, HolesAreOutsideAndOverlapsInside) {
  const Region region = Must(Region::Create(
      {.polygons = {{MapBox(0, 0, 4, 4), MapBox(1, 1, 2, 2)}, {MapBox(3, 3, 5, 5)}}}));
  EXPECT_TRUE(Holds(region, 0.5, 0.5));
  EXPECT_FALSE(Holds(region, 1.5, 1.5));
  EXPECT_TRUE(Holds(region, 3.5, 3.5));
  EXPECT_FALSE(Holds(region, 4.5, 1));
}

TEST(RegionTest, ALongEdgeKeepsToItsParallel) {
  // The great circle between these corners passes 150 km further north.
  const Region region = Must(Region::Create({.polygons = {{MapBox(49, -123, 60, -95)}}}));
  EXPECT_TRUE(Holds(region, 49.0001, -109));
  EXPECT_FALSE(Holds(region, 48.9999, -109));
}

TEST(RegionTest, TheDateLineMayBeCrossedOrCutAt) {
  for (const Outline& outline :
       {Outline{.polygons = {{MapBox(50, 170, 55, -170)}}},
        Outline{.polygons = {{MapBox(50, 170, 55, 180)}, {MapBox(50, -180, 55, -170)}}}}) {
    const Region region = Must(Region::Create(outline));
    EXPECT_TRUE(Holds(region, 52, 175) && Holds(region, 52, -175));
    EXPECT_FALSE(Holds(region, 52, 0) || Holds(region, 52, 165));
    EXPECT_EQ(region.Overlaps(ToVector({52, 175}), ToVector({52, -175})).size(), 1);
  }
}

TEST(RegionTest, APoleMayBeRingedOrBoxed) {
  for (const Line& ring : {MapBox(-90, -180, -60, 180), Line{{-60, 0}, {-60, 120}, {-60, -120}}}) {
    const Region region = Must(Region::Create({.polygons = {{ring}}}));
    for (const double longitude : {-179.0, -60.0, 3.0, 100.0}) {
      EXPECT_TRUE(Holds(region, -60.1, longitude) && Holds(region, -89.9, longitude));
      EXPECT_FALSE(Holds(region, -59.9, longitude));
    }
  }
}

TEST(RegionTest, ABufferGivesARoadItsWidth) {
  const Region road = Must(Region::Create({.lines = {{{0, 10}, {0, 11}}}, .buffer_km = 0.05}));
  const Vector from = ToVector({-0.1, 10.5});
  const Vector to = ToVector({0.1, 10.5});
  const auto stretches = road.Overlaps(from, to);
  ASSERT_EQ(stretches.size(), 1);
  EXPECT_NEAR((stretches[0].end - stretches[0].start) * DistanceKm(from, to), 0.1, 1e-6);
  EXPECT_TRUE(Holds(road, 0, 11.0004));
  EXPECT_FALSE(Holds(road, 0, 11.0005));
}

TEST(RegionTest, AgreesWithTheFormulaOfAFineOutlineAndWithSampling) {
  const auto radius_at = [](double angle) { return 0.3 + 0.1 * std::sin(9 * angle); };
  Line flower;
  for (int i = 0; i < 3000; ++i) {
    const double angle = i * std::numbers::pi / 1500;
    flower.push_back({40 + radius_at(angle) * std::sin(angle), radius_at(angle) * std::cos(angle)});
  }
  const Region bare = Must(Region::Create({.polygons = {{flower}}}));
  const Region wide =
      Must(Region::Create({.polygons = {{flower}}, .lines = {{{40.5, 0.5}}}, .buffer_km = 2}));
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): it must repeat.
  std::uniform_real_distribution<double> offset(-0.6, 0.6);
  for (int trial = 0; trial < 40; ++trial) {
    const double north = offset(random);
    const double east = offset(random);
    const Vector from = ToVector({40 + north, east});
    EXPECT_EQ(bare.Contains(from), std::hypot(north, east) < radius_at(std::atan2(north, east)));
    const Vector to = ToVector({40 + offset(random), offset(random)});
    for (const Region* region : {&bare, &wide}) {
      double share = 0;
      for (const auto [start, end] : region->Overlaps(from, to)) share += end - start;
      int inside = 0;
      for (int i = 0; i < 1000; ++i)
        inside += region->Contains(Interpolate(from, to, (i + 0.5) / 1000));
      EXPECT_NEAR(share, inside / 1000.0, 0.005);
    }
  }
}

TEST(RegionTest, RefusesWhatHasNoClearInside) {
  for (const Outline& outline :
       {Outline(), Outline{.lines = {{{0, 0}, {1, 1}}}}, Outline{.polygons = {{{{0, 0}, {1, 1}}}}},
        Outline{.polygons = {{MapBox(0, 0, 91, 1)}}},
        Outline{.polygons = {{MapBox(-20, -180, 20, 180)}}},
        Outline{.polygons = {{MapBox(0, 0, 1, 1)}}, .buffer_km = NAN},
        Outline{.polygons = {{Line(Region::kMaxVertexCount + 1)}}}}) {
    EXPECT_EQ(ReasonOf(Region::Create(outline).status()), "INVALID_AREA");
  }
}

}  // namespace
}  // namespace misa::geo
