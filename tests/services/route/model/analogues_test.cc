#include "services/route/model/analogues.h"

#include <algorithm>
#include <random>
#include <set>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"

#include "common/track/simulator.h"
#include "services/route/model/library.h"
#include "services/route/model/sampling.h"
#include "services/route/model/scoring.h"
#include "services/route/model/timeline.h"
#include "tests/services/route/model/test_support.h"

namespace misa::route {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::SizeIs;

constexpr Search kAnyOthers{.count = 100, .place = 1, .season = 1};

Library LibraryOf(const std::vector<Track>& tracks) { return Library(Library::Select(tracks, 1)); }

TEST(TimelineTest, InterpolatesAcrossTheDateLineAndSaysHowFarFromAFix) {
  const std::vector<Point> points = {{0, geo::ToVector({0, 179})}, {4, geo::ToVector({0, -177})}};
  const Estimate estimate = EstimateAt(points, 3);
  EXPECT_NEAR(geo::ToLatLng(estimate.place).longitude, -178, 0.01);
  EXPECT_EQ(estimate.doubt_days, 1);
  EXPECT_FALSE(IsTruth(estimate, 3));
  EXPECT_TRUE(IsTruth(estimate, 30));
  EXPECT_FALSE(IsTruth(EstimateAt(points, 4.01), 60));
}

TEST(LibraryTest, KnowsAHistoryThatWasThinnedDifferently) {
  const std::vector<Track> tracks =
      SimulateMigrations({.animal_count = 5, .day_count = 150, .fix_interval = absl::Minutes(20)});
  const Library library = LibraryOf(tracks);
  for (const double day : {20.3, 110.6}) {
    const std::vector<Point> points = ToPoints(FirstDays(tracks[0], day));
    const std::vector<Point> history = Thin(absl::MakeSpan(points).subspan(4));
    EXPECT_EQ(library.Identify("", history), library.Identify(tracks[0].animal, history));
    EXPECT_THAT(library.Identify("", history), SizeIs(1));
  }
}

TEST(LibraryTest, DoesNotMistakeANeighbourForTheAnimal) {
  const Library library = LibraryOf({Walker("a", {0, 0}, 10, 30)});
  EXPECT_THAT(library.Identify("", ToPoints(Walker("b", {0.01, 0}, 10, 20).fixes)), IsEmpty());
}

TEST(LibraryTest, IsBoundedHoweverLargeTheStudy) {
  const std::vector<Track> tracks(100, Walker("a", {0, 0}, 1, 4000, absl::Hours(240)));
  double day_count = 0;
  for (const auto& [name, points] : Library::Select(tracks, 1)) {
    EXPECT_LE(points.back().day - points.front().day, Library::kMaxDaysPerAnimal);
    day_count += points.back().day - points.front().day;
  }
  EXPECT_LE(day_count, Library::kMaxDays);
  EXPECT_GT(day_count, Library::kMaxDays - Library::kMaxDaysPerAnimal);
}

TEST(AnalogueSetTest, FindsTheNearestDaysAsASortWould) {
  const Library library = LibraryOf(SimulateMigrations({.animal_count = 4, .day_count = 400}));
  const std::vector<Point> history = ToPoints(Walker("new", {46, 5}, 20, 100).fixes);
  const auto mismatches = [&](int count) {
    const Search search{.count = count, .place = 1, .season = 1, .movement = 1, .speed = 1};
    const AnalogueSet set(library, "", history, {search});
    std::vector<float> found(set.analogues().size());
    std::ranges::transform(set.analogues(), found.begin(), &Analogue::mismatch);
    std::ranges::sort(found);
    return found;
  };
  std::vector<float> all = mismatches(10'000);
  all.resize(20);
  EXPECT_EQ(mismatches(20), all);
}

TEST(AnalogueSetTest, LeavesOutTheAnimalsOwnStoredTrack) {
  const std::vector<Track> tracks = {Walker("a", {0, 0}, 10, 30), Walker("b", {1, 0}, 10, 30)};
  const Library library = LibraryOf(tracks);
  const auto sources = [&](std::string_view name, const std::vector<Fix>& fixes) {
    const AnalogueSet set(library, name, ToPoints(fixes), {kAnyOthers});
    std::set<std::string> names;
    for (const Analogue& found : set.analogues())
      names.insert(library.animals()[found.animal].name);
    return names;
  };
  const std::vector<Fix> elsewhere = {{kStart, {5, 5}}};
  EXPECT_THAT(sources("", elsewhere), ElementsAre("a", "b"));
  EXPECT_THAT(sources("a", elsewhere), ElementsAre("b"));
  EXPECT_THAT(sources("", FirstDays(tracks[0], 10)), ElementsAre("b"));
  EXPECT_THAT(sources("", FirstDays(tracks[0], 0)), ElementsAre("b"));
}

TEST(AnalogueSetTest, CarriesOnWithoutAJumpWhereATrackEnds) {
  for (const int day_count : {3, 90}) {
    const Library library = LibraryOf({Walker("a", {0, 0}, 10, day_count)});
    const std::vector<Point> history = ToPoints({{kStart, {5, 5}}});
    const AnalogueSet set(library, "", history, {kAnyOthers});
    ASSERT_THAT(set.analogues(), SizeIs(day_count));
    for (int i = 0; i < day_count; ++i) {
      for (int day = 0; day <= kMaxHorizonDays; ++day) {
        ASSERT_NEAR(set.Follow(i, day).real(), 10 * day, 0.1);
      }
    }
  }
}

TEST(DrawEvenlyTest, GivesEachIndexNearlyItsShareAndIsRightOnAverage) {
  const std::vector<float> weights = {0.5, 0, 0.3, 0.01, 0.19};
  std::mt19937_64 random(1);  // NOLINT(bugprone-random-generator-seed)
  std::vector<double> means(weights.size());
  for (int trial = 0; trial < 2000; ++trial) {
    const std::vector<int> drawn = DrawEvenly(weights, 10, random);
    ASSERT_THAT(drawn, SizeIs(10));
    for (int i = 0; i < weights.size(); ++i) {
      ASSERT_NEAR(std::ranges::count(drawn, i), 10 * weights[i], 1.5);
      means[i] += std::ranges::count(drawn, i) / 20'000.0;
    }
  }
  EXPECT_EQ(means[1], 0);
  EXPECT_THAT(means, ::testing::Pointwise(::testing::DoubleNear(0.004), weights));
}

TEST(EnergyScoreTest, IsTheMeanMissLessHalfTheSpread) {
  const geo::LocalFrame frame(geo::LatLng{60, 180});
  const std::vector<geo::Vector> samples = {frame.Unproject({30, 0}), frame.Unproject({0, 40})};
  EXPECT_NEAR(EnergyScoreKm(samples, frame.Unproject({0, 0})), 35 - 50 / 2.0, 1e-3);
}

}  // namespace
}  // namespace misa::route
