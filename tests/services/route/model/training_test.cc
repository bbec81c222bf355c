#include "services/route/model/training.h"

#include <algorithm>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

#include "common/track/simulator.h"
#include "services/route/model/scoring.h"
#include "tests/services/route/model/test_support.h"
#include "tests/support/status.h"

namespace misa::route {
namespace {

using ::misa::testing::Reason;
using ::testing::Contains;
using ::testing::Each;
using ::testing::Field;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

std::vector<Track> SmallStudy(int animal_count) {
  return SimulateMigrations({.animal_count = animal_count,
                             .resident_count = 0,
                             .start = kStart + absl::Hours(24 * 70),
                             .day_count = 70});
}

std::vector<Score> Scores(double network_km, double analogues_km, double random_walk_km) {
  return {{std::string(kStay), 7, 100, 0, 50},
          {std::string(kNetwork), 7, network_km, 0, 50},
          {std::string(kAnalogues), 7, analogues_km, 0, 50},
          {std::string(kRandomWalk), 7, random_walk_km, 0, 50}};
}

TEST(ChooseMethodTest, ServesTheNetworkOnlyIfItBeatsEveryBaseline) {
  EXPECT_EQ(ChooseMethod(Scores(59, 60, 70)), kNetwork);
  EXPECT_EQ(ChooseMethod(Scores(61, 60, 70)), kAnalogues);
  EXPECT_EQ(ChooseMethod(Scores(61, 70, 60)), kRandomWalk);
  EXPECT_EQ(ChooseMethod(Scores(101, 102, 103)), kAnalogues);  // Staying has no spread to show.
  EXPECT_EQ(ChooseMethod({}), kRandomWalk);
}

TEST(TrainingTest, SaysWhatIsMissingWhenNoAnimalWasFollowedForADay) {
  for (const std::vector<Track>& tracks :
       {std::vector<Track>{}, {Track{"empty"}, Walker("one fix", {0, 0}, 1, 0)}}) {
    EXPECT_EQ(Reason(TrainForecaster(tracks, {}, IgnoreProgress)), "TOO_LITTLE_DATA");
  }
}

TEST(TrainingTest, OneAnimalGivesABaselineThatClaimsNoSkill) {
  const Track track = Walker("only", {0, 0}, 10, 3);
  const auto [forecaster, skill] = TrainOrDie({track}, {});
  EXPECT_EQ(forecaster->method(), kRandomWalk);
  EXPECT_THAT(skill.scores, IsEmpty());
  EXPECT_THAT(skill.note, HasSubstr("skill is unknown"));
  for (const int day_count : {0, 3}) {
    const Paths paths = SampleOrDie(*forecaster, {FirstDays(track, day_count), "only", 60});
    EXPECT_GT(geo::DistanceKm(paths[0].back(), paths[1].back()), 1);
  }
}

TEST(TrainingTest, TwoAnimalsGiveAScoredBaseline) {
  const auto [forecaster, skill] = TrainOrDie(SmallStudy(2), {});
  EXPECT_NE(forecaster->method(), kNetwork);
  EXPECT_EQ(skill.held_out_animal_count, 2);
  EXPECT_THAT(skill.note, HasSubstr("needs 3 animals"));
}

TEST(TrainingTest, SparseFixesAreScoredOnlyWhereTheyGiveATruth) {
  std::vector<Track> tracks(6);
  for (int i = 0; i < tracks.size(); ++i) {
    tracks[i] = Walker(absl::StrCat(i), {1.0 * i, 0}, 1 + i, 400, absl::Hours(24 * 20));
  }
  const auto [forecaster, skill] = TrainOrDie(tracks, {});
  EXPECT_EQ(forecaster->method(), kAnalogues);
  EXPECT_THAT(skill.scores, AllOf(Not(IsEmpty()), Each(Field(&Score::horizon_days, 60))));
}

TEST(TrainingTest, TagsThatNeverMoveDoNoHarm) {
  const std::vector<Track> tracks = {Walker("a", {0, 0}, 0, 110), Walker("b", {1, 0}, 0, 110),
                                     Walker("c", {2, 0}, 0, 110)};
  const auto [forecaster, skill] = TrainOrDie(tracks, {.thread_count = 2, .step_count = 5});
  EXPECT_LT(geo::DistanceKm(SampleOrDie(*forecaster, {tracks[0].fixes})[0].back(), {0, 0}), 0.1);
}

TEST(TrainingTest, AnAnimalsStoredFutureDoesNotReachItsForecast) {
  // The stored animal stays for 20 days and then bolts. No other animal ever moves far.
  std::vector<Track> tracks = {Walker("bolter", {0, 0}, 1, 60), Walker("other", {1, 0}, 1, 60)};
  for (int day = 21; day <= 60; ++day) tracks[0].fixes[day].place.latitude = day - 20;
  const auto [forecaster, skill] = TrainOrDie(tracks, {.baselines_only = true});
  const auto farthest_km = [&](const Query& query) {
    double km = 0;
    for (const Path& path : SampleOrDie(*forecaster, query)) {
      km = std::max(km, geo::DistanceKm(path.back(), query.history.back().place));
    }
    return km;
  };
  EXPECT_LT(farthest_km({FirstDays(tracks[0], 20), "bolter"}), 30);
  EXPECT_LT(farthest_km({FirstDays(tracks[0], 20)}), 30);
  EXPECT_GT(farthest_km({Walker("stranger", {0.1, 0}, 1, 20).fixes}), 500);
}

TEST(TrainingTest, BaselinesOnlyTrainsNoNetwork) {
  const auto [forecaster, skill] = TrainOrDie(SmallStudy(4), {.baselines_only = true});
  EXPECT_EQ(forecaster->method(), kAnalogues);
  EXPECT_THAT(skill.scores, Not(Contains(Field(&Score::method, kNetwork))));
}

TEST(TrainingTest, TheThreadCountDoesNotChangeTheResult) {
  const Skill one = TrainOrDie(SmallStudy(3), {.thread_count = 1, .step_count = 20}).skill;
  const Skill three = TrainOrDie(SmallStudy(3), {.thread_count = 3, .step_count = 20}).skill;
  ASSERT_THAT(one.scores, Contains(Field(&Score::method, kNetwork)));
  for (int i = 0; i < one.scores.size(); ++i) {
    EXPECT_NEAR(one.scores[i].energy_km / three.scores.at(i).energy_km, 1, 1e-3);
  }
}

TEST(TrainingTest, StopsAtOnceWhenCancelledInAnyStage) {
  for (const double when : {0.0, 0.05, 0.5, 0.9}) {
    double last = 0;
    int refusal_count = 0;
    const Progress progress = [&](double fraction, std::string_view /*stage*/) {
      EXPECT_GE(fraction, last);
      last = fraction;
      refusal_count += fraction >= when;
      return fraction >= when ? absl::CancelledError() : absl::OkStatus();
    };
    EXPECT_EQ(Reason(TrainForecaster(SmallStudy(3), {.step_count = 5}, progress)), "CANCELLED");
    EXPECT_EQ(refusal_count, 1);
  }
}

TEST(CrossValidateTest, ScoresEveryAnimalOnceBesideTheBaselines) {
  const absl::StatusOr<Skill> skill =
      CrossValidate(SmallStudy(4), {.thread_count = 2, .baselines_only = true}, 9, IgnoreProgress);
  ASSERT_EQ(Reason(skill), "OK");
  EXPECT_EQ(skill->held_out_animal_count, 4);
  EXPECT_THAT(skill->note, HasSubstr("4 folds"));
  for (const std::string_view method : {kServed, kStay, kRandomWalk, kAnalogues}) {
    EXPECT_THAT(skill->scores, Contains(Field(&Score::method, method)));
  }
}

TEST(CrossValidateTest, NeedsTwoFoldsAndTwoAnimals) {
  EXPECT_EQ(Reason(CrossValidate(SmallStudy(3), {}, 1, IgnoreProgress)), "INVALID_FOLD_COUNT");
  EXPECT_EQ(Reason(CrossValidate(SmallStudy(1), {}, 3, IgnoreProgress)), "TOO_LITTLE_DATA");
}

TEST(CalibrationTest, AGroupIsNotJudgedByItsOwnCalibration) {
  // Animal 1 strays three times as far as animal 0, and neither's regions can know it.
  std::vector<Verdict> verdicts(200);
  for (int i = 0; i < verdicts.size(); ++i) {
    const double stretch = (i % 2 == 0 ? 1 : 3) * (1 + i / 1000.0);
    verdicts[i] = {i % 2, {Miss{.stretch = {stretch, stretch, stretch}}}};
  }
  EXPECT_NEAR(Calibrate(verdicts)[59].stretch[2], 3.5, 0.1);
  EXPECT_THAT(MeasureCoverage(CalibrateOutOfFold(verdicts, 2))[0].inside, Each(0.5));
}

}  // namespace
}  // namespace misa::route
