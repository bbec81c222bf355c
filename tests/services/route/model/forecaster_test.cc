#include "services/route/model/forecaster.h"

#include <algorithm>
#include <filesystem>
#include <string>
#include <thread>
#include <vector>

#include "absl/base/no_destructor.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

#include "common/base/files.h"
#include "common/track/simulator.h"
#include "services/route/model/summary.h"
#include "tests/services/route/model/test_support.h"
#include "tests/support/status.h"

namespace misa::route {
namespace {

using ::misa::testing::Reason;
using ::testing::Each;
using ::testing::SizeIs;
using ::testing::Truly;

// Birds that cross the date line on their way from Alaska to Japan.
const std::vector<Track>& Study() {
  static const absl::NoDestructor tracks(SimulateMigrations(
      {.day_count = 600, .flyway = {{62, -160}, {54, -172}, {52, 172}, {48, 154}, {38, 140}}}));
  return *tracks;
}

// Trained once for all tests, and without the first animal.
const TrainedForecaster& Trained() {
  static const absl::NoDestructor trained(
      TrainOrDie({Study().begin() + 1, Study().end()}, {.thread_count = 2, .step_count = 120}));
  return *trained;
}

Paths Sample(const Query& query) { return SampleOrDie(*Trained().forecaster, query); }

// The unseen animal on a day of its second year.
Query Unseen(double day) { return {.history = FirstDays(Study().front(), 365 + day)}; }

double FarthestApartKm(const Paths& a, const Paths& b) {
  double farthest_km = 0;
  for (int i = 0; i < a.size(); ++i) {
    for (int day = 0; day < a[i].size(); ++day) {
      farthest_km = std::max(farthest_km, geo::DistanceKm(a[i][day], b.at(i).at(day)));
    }
  }
  return farthest_km;
}

double MeanStepKm(geo::LatLng origin, const Paths& paths) {
  double sum_km = 0;
  for (const Path& path : paths) {
    for (int day = 0; day < path.size(); ++day) {
      sum_km += geo::DistanceKm(day == 0 ? origin : path[day - 1], path[day]) / path.size();
    }
  }
  return sum_km / paths.size();
}

TEST(SkillTest, NetworkIsServedWhereItBeatsTheBaselines) {
  const Skill& skill = Trained().skill;
  EXPECT_EQ(Trained().forecaster->method(), kNetwork) << skill.note;
  EXPECT_THAT(skill.scores, SizeIs(4 * 6));
  EXPECT_EQ(skill.held_out_animal_count, 11);
}

TEST(SkillTest, RegionsHoldHeldOutAnimalsAsOftenAsTheyClaim) {
  ASSERT_THAT(Trained().skill.coverage, SizeIs(6));
  for (const Coverage& coverage : Trained().skill.coverage) {
    EXPECT_THAT(coverage.inside, ::testing::Pointwise(::testing::DoubleNear(0.08), kRegionLevels));
  }
}

TEST(ForecasterTest, FollowsAnUnseenMigrantAcrossTheDateLine) {
  Query query = Unseen(85);
  query.horizon_days = 60;
  const geo::LatLng truth = Unseen(145).history.back().place;
  ASSERT_LT(query.history.back().place.longitude, 0);
  ASSERT_GT(truth.longitude, 0);
  EXPECT_LT(geo::DistanceKm(MedianPath(Sample(query)).back(), truth),
            geo::DistanceKm(query.history.back().place, truth) / 3);
}

TEST(ForecasterTest, StepsAreAsLongAsRealOnes) {
  double drawn_km = 0;
  double real_km = 0;
  for (int day = 0; day < 170; day += 10) {
    Query query = Unseen(day);
    query.horizon_days = 60;
    Path real;
    for (int ahead = 1; ahead <= 60; ++ahead)
      real.push_back(Unseen(day + ahead).history.back().place);
    drawn_km += MeanStepKm(query.history.back().place, Sample(query));
    real_km += MeanStepKm(query.history.back().place, {real});
  }
  EXPECT_NEAR(drawn_km / real_km, 1, 0.3);
}

TEST(ForecasterTest, KeepsAResidentAtHomeWhileOthersMigrate) {
  const Query query{.history = FirstDays(Study().back(), 465), .animal = Study().back().animal};
  EXPECT_LT(geo::DistanceKm(MedianPath(Sample(query)).back(), query.history.back().place), 100);
}

TEST(ForecasterTest, AnswersOddHistoriesWithValidPaths) {
  const absl::Time later = kStart + absl::Hours(24 * 300 + 7);
  for (const std::vector<Fix>& history : std::vector<std::vector<Fix>>{
           {{kStart, {60, -160}}},
           {{kStart, {90, 0}}},
           {{kStart, {0, 0}}, {later, {0, 180}}},
           {{kStart, {0, 0}}, {kStart + absl::Milliseconds(1), {-40, 100}}},
           {{absl::FromUnixSeconds(-1e9), {-90, 0}}, {absl::FromUnixSeconds(-9e8), {-89, 5}}},
       }) {
    const Paths paths = Sample({.history = history, .horizon_days = 60, .sample_count = 9});
    EXPECT_THAT(paths, AllOf(SizeIs(9), Each(AllOf(SizeIs(60), Each(Truly(geo::IsValid))))));
    for (const auto& regions : Summarize(paths, Trained().forecaster->calibration()).regions) {
      EXPECT_GT(AreaKm2(regions[0]), 0);
    }
  }
}

TEST(ForecasterTest, DrawsDependOnTheSeedAndNotOnTheBatch) {
  std::vector<Query> queries(70);
  for (int i = 0; i < queries.size(); ++i) {
    queries[i] = {Unseen(2.3 * i).history, "", 1 + i % 60, 1 + 3 * i, static_cast<uint64_t>(i)};
  }
  const absl::StatusOr<std::vector<Paths>> together = Trained().forecaster->Sample(queries);
  ASSERT_EQ(Reason(together), "OK");
  for (int i = 0; i < queries.size(); ++i) {
    EXPECT_THAT((*together)[i], SizeIs(queries[i].sample_count));
    EXPECT_LT(FarthestApartKm(Sample(queries[i]), (*together)[i]), 0.05);
  }
  ++queries.back().seed;
  EXPECT_GT(FarthestApartKm(Sample(queries.back()), together->back()), 1);
}

TEST(ForecasterTest, ALongerHorizonExtendsTheSamePaths) {
  Query longer = Unseen(100);
  longer.horizon_days = 45;
  EXPECT_EQ(FarthestApartKm(Sample(Unseen(100)), Sample(longer)), 0);
}

TEST(ForecasterTest, PathsAreDistinctEvenWhenTheyOutnumberTheAnalogues) {
  Query query = Unseen(100);
  query.sample_count = kMaxSampleCount;
  std::vector<double> latitudes;
  for (const Path& path : Sample(query)) latitudes.push_back(path.back().latitude);
  std::ranges::sort(latitudes);
  EXPECT_EQ(std::ranges::adjacent_find(latitudes), latitudes.end());
}

TEST(ForecasterTest, ThreadsMayShareIt) {
  const Paths expected = Sample(Unseen(100));
  std::vector<std::jthread> threads(4);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      for (int i = 0; i < 10; ++i) EXPECT_LT(FarthestApartKm(Sample(Unseen(100)), expected), 0.05);
    });
  }
}

TEST(ForecasterTest, RefusesInvalidQueriesByName) {
  const auto reason = [](const Query& query) {
    return Reason(Trained().forecaster->Sample({query}));
  };
  const Fix fix{kStart, {0, 0}};
  EXPECT_EQ(reason({}), "INVALID_HISTORY");
  EXPECT_EQ(reason({.history = {fix, fix}}), "INVALID_HISTORY");
  EXPECT_EQ(reason({.history = {{kStart, {91, 0}}}}), "INVALID_HISTORY");
  EXPECT_EQ(reason({.history = {fix}, .horizon_days = 61}), "INVALID_HORIZON");
  EXPECT_EQ(reason({.history = {fix}, .sample_count = 0}), "INVALID_SAMPLE_COUNT");
}

class StoredModelTest : public ::testing::Test {
 protected:
  void SetUp() override { ASSERT_EQ(Reason(Trained().forecaster->Save(path())), "OK"); }

  const std::filesystem::path& path() const { return directory_.path(); }
  std::filesystem::path file() const { return path() / "forecaster.bin"; }

  std::string ReasonForLoading(std::string_view bytes) const {
    EXPECT_EQ(Reason(WriteFile(file(), bytes)), "OK");
    return Reason(LoadForecaster(path(), "cpu"));
  }

 private:
  TemporaryDirectory directory_ = *TemporaryDirectory::Create();
};

TEST_F(StoredModelTest, GivesTheSameForecastsAfterLoading) {
  const auto loaded = LoadForecaster(path(), "cpu");
  ASSERT_EQ(Reason(loaded), "OK");
  EXPECT_EQ(SampleOrDie(**loaded, Unseen(100)), Sample(Unseen(100)));
  EXPECT_EQ((*loaded)->calibration()[9].stretch, Trained().forecaster->calibration()[9].stretch);
}

TEST_F(StoredModelTest, DamageIsNoticed) {
  std::string bytes = *ReadFile(file());
  EXPECT_EQ(ReasonForLoading(""), "MODEL_DAMAGED");
  EXPECT_EQ(ReasonForLoading(bytes.substr(0, 10)), "MODEL_DAMAGED");
  EXPECT_EQ(ReasonForLoading(bytes.substr(0, bytes.size() - 1)), "MODEL_DAMAGED");
  ++bytes[bytes.size() / 2];
  EXPECT_EQ(ReasonForLoading(bytes), "MODEL_DAMAGED");
}

TEST_F(StoredModelTest, AnotherFormatIsRefusedByName) {
  std::string bytes = *ReadFile(file());
  ++bytes[8];
  EXPECT_EQ(ReasonForLoading(bytes), "MODEL_FORMAT_UNSUPPORTED");
}

TEST_F(StoredModelTest, AMissingDeviceIsAnErrorAndNoCrash) {
  EXPECT_EQ(Reason(LoadForecaster(path(), "cuda:99")), "TORCH_FAILED");
  EXPECT_EQ(Reason(LoadForecaster(path(), "abacus")), "TORCH_FAILED");
}

}  // namespace
}  // namespace misa::route
