#include <algorithm>
#include <random>

#include "common/geo/map_shapes.h"
#include "common/geo/sphere.h"
#include "tests/support/status.h"

namespace misa::geo {
namespace {

// Positive for a counterclockwise ring, in square degrees.
double FlatArea(const Line& ring) {
  double twice = 0;
  for (size_t i = 1; i < ring.size(); ++i) {
    twice += ring[i - 1].longitude * ring[i].latitude - ring[i].longitude * ring[i - 1].latitude;
  }
  return twice / 2;
}

TEST(Sphere, ADegreeIsTheSameAcrossTheDateLineAndOverAPole) {
  EXPECT_NEAR(DistanceKm(LatLng{0, -0.5}, LatLng{0, 0.5}), 111.195, 0.001);
  EXPECT_NEAR(DistanceKm(LatLng{0, 179.5}, LatLng{0, -179.5}), 111.195, 0.001);
  EXPECT_NEAR(DistanceKm(LatLng{89.5, 10}, LatLng{89.5, -170}), 111.195, 0.001);
}

TEST(Sphere, AFrameKeepsDistancesAndUndoesItselfEverywhere) {
  std::mt19937 random(7);  // NOLINT(bugprone-random-generator-seed): repeatable on purpose.
  std::uniform_real_distribution<> unit(-1, 1);
  for (const LatLng center : {LatLng{90, 0}, {-90, 45}, {0, 180}, {52, 13}}) {
    const LocalFrame frame(center);
    for (int i = 0; i < 200; ++i) {
      const Vector place = ToVector({90 * unit(random), 180 * unit(random)});
      const Offset offset = frame.Project(place);
      EXPECT_NEAR(std::hypot(offset.east_km, offset.north_km), DistanceKm(ToVector(center), place),
                  1e-6);
      EXPECT_LT(DistanceKm(frame.Unproject(offset), place), 1e-6);
    }
  }
}

TEST(MapShapes, ALineIsCutWhereItCrossesTheDateLine) {
  EXPECT_THAT(
      CutLineAtDateLine({{10, 170}, {20, -170}, {20, -160}}),
      ::testing::ElementsAre(Line{{10, 170}, {15, 180}}, Line{{15, -180}, {20, -170}, {20, -160}}));
  EXPECT_EQ(CutLineAtDateLine({{10, -10}, {20, 10}}).size(), 1);
}

TEST(MapShapes, AnEllipsePointsAlongItsBearing) {
  const Line ring = EllipseOutline({0, 0}, 222.39, 111.195, 90, 4);
  EXPECT_NEAR(ring[0].longitude, 2, 1e-4);
  EXPECT_NEAR(ring[1].latitude, 1, 1e-4);
}

TEST(MapShapes, ARingOnTheDateLineKeepsItsArea) {
  const std::vector<Line> whole = CutRingAtDateLine(EllipseOutline({40, 1}, 500, 200, 30, 48));
  const std::vector<Line> cut = CutRingAtDateLine(EllipseOutline({40, -179}, 500, 200, 30, 48));
  ASSERT_EQ(whole.size(), 1);
  ASSERT_EQ(cut.size(), 2);
  EXPECT_GT(FlatArea(whole[0]), 0);
  EXPECT_NEAR(FlatArea(cut[0]) + FlatArea(cut[1]), FlatArea(whole[0]), 1e-6);
  for (const Line& part : cut) EXPECT_TRUE(std::ranges::all_of(part, IsValid));
}

TEST(MapShapes, ARingAroundAPoleBecomesABand) {
  for (const double latitude : {90, -90}) {
    const std::vector<Line> parts =
        CutRingAtDateLine(EllipseOutline({latitude, 0}, 1111.95, 1111.95, 5, 48));
    ASSERT_EQ(parts.size(), 1);
    EXPECT_NEAR(FlatArea(parts[0]), 360 * 10, 0.1);
  }
}

}  // namespace
}  // namespace misa::geo
