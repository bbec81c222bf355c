#include "services/ingestion/judging/speed_filter.h"

#include <functional>
#include <random>

#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace misa::ingestion {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::SizeIs;

constexpr double kLimitKmh = 100;  // About 0.9 degrees an hour.

// One fix an hour.
std::vector<Waypoint> TrackOf(int count, const std::function<geo::LatLng(int)>& place_at) {
  std::vector<Waypoint> track(count);
  for (int hour = 0; hour < count; ++hour) {
    track[hour] = {hour * 3'600'000LL, geo::ToVector(place_at(hour))};
  }
  return track;
}

// At home, but far away from `first` to `last`.
std::vector<Waypoint> AwayBetween(int first, int last) {
  return TrackOf(100, [=](int hour) {
    return geo::LatLng{hour >= first && hour <= last ? 40.0 : 0.0, hour * 0.001};
  });
}

std::vector<int> Where(Finding finding, const std::vector<Waypoint>& track) {
  const std::vector<Finding> findings = FindJumps(track, kLimitKmh);
  std::vector<int> hours;
  for (int hour = 0; hour < std::ssize(track); ++hour) {
    if (findings[hour] == finding) hours.push_back(hour);
  }
  return hours;
}

TEST(SpeedFilterTest, DropsASpikeAndNotItsNeighbours) {
  EXPECT_THAT(Where(Finding::kJump, AwayBetween(50, 50)), ElementsAre(50));
}

TEST(SpeedFilterTest, DropsBadFixesAtEitherEnd) {
  EXPECT_THAT(Where(Finding::kJump, AwayBetween(0, 2)), ElementsAre(0, 1, 2));
  EXPECT_THAT(Where(Finding::kJump, AwayBetween(99, 99)), ElementsAre(99));
}

TEST(SpeedFilterTest, DropsARunOfBadFixesThatAgreeWithEachOther) {
  EXPECT_THAT(Where(Finding::kJump, AwayBetween(40, 59)), SizeIs(20));
}

TEST(SpeedFilterTest, KeepsAndReportsATrackThatCarriesOnFromTheFarPlace) {
  EXPECT_THAT(Where(Finding::kJump, AwayBetween(90, 99)), IsEmpty());
  EXPECT_THAT(Where(Finding::kKeptTooFast, AwayBetween(90, 99)), ElementsAre(90));
}

TEST(SpeedFilterTest, KeepsAFlightThatIsFasterThanTheLimit) {
  const auto flight = TrackOf(100, [](int hour) {
    return geo::LatLng{1.2 * std::clamp(hour - 40, 0, 12), 0.1 * (hour % 2)};
  });
  EXPECT_THAT(Where(Finding::kJump, flight), IsEmpty());
  EXPECT_THAT(Where(Finding::kKeptTooFast, flight), SizeIs(12));
}

TEST(SpeedFilterTest, AllowsForAFixesError) {
  auto track = TrackOf(3, [](int hour) { return geo::LatLng{hour == 1 ? 1.0 : 0.0, 0}; });
  EXPECT_THAT(Where(Finding::kJump, track), ElementsAre(1));
  track[1].error_m = 7000;
  EXPECT_THAT(Where(Finding::kJump, track), IsEmpty());
}

TEST(SpeedFilterTest, TheDateLineIsAnOrdinaryPlace) {
  const auto track = TrackOf(9, [](int hour) { return geo::LatLng{0, hour % 2 ? 179.9 : -179.9}; });
  EXPECT_THAT(Where(Finding::kPlausible, track), SizeIs(9));
}

TEST(SpeedFilterTest, AFindingDependsOnlyOnTheFixesWithinReach) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the test must repeat.
  std::cauchy_distribution<double> degrees(0, 0.2);
  const auto track = TrackOf(500, [&](int) { return geo::LatLng{0, degrees(random)}; });
  const std::vector<Finding> findings = FindJumps(track, kLimitKmh);
  for (int first = 0; first + 2 * kSpeedFilterReach < std::ssize(track); ++first) {
    const auto window = absl::MakeSpan(track).subspan(first, 2 * kSpeedFilterReach + 1);
    ASSERT_EQ(FindJumps(window, kLimitKmh)[kSpeedFilterReach], findings[first + kSpeedFilterReach]);
  }
}

}  // namespace
}  // namespace misa::ingestion
