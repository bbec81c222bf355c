#include <set>

#include "services/anomaly/model/season_score.h"
#include "tests/services/anomaly/model/test_support.h"

namespace misa::anomaly {
namespace {

using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::SizeIs;

const Detector& Learned() { return Trained().detector; }

TEST(LearnedRulesTest, ANewAnimalThatDoesAsTheOthersRaisesNothing) {
  Script script;
  EXPECT_THAT(Detect(Learned(), "", LiveAYear(script).fixes()), IsEmpty());
  EXPECT_THAT(script.Found(Kind::kStationary), SizeIs(1)) << "The plain rules see the nest.";
}

TEST(NestingTest, IsExcusedOnlyAtItsPlaceAndDateAndForItsLength) {
  const auto sits = [](int day, geo::Offset place, int days) {
    Script script;
    script.Roam(100).Travel(10, place).Roam(day - 110).Sit(0.5).Roam(1).Sit(days);
    return script.Found(Kind::kStationary, Learned()).size();
  };
  EXPECT_EQ(sits(130, kNorthward, 20), 0);
  EXPECT_EQ(sits(130, kNorthward, 35), 1);
  EXPECT_EQ(sits(200, kNorthward, 4), 1);
  EXPECT_EQ(sits(130, {0, 1000}, 4), 1);
}

TEST(NestingTest, DoesNotExcuseAStopInAStrangeSpotNorAFlatActivitySensor) {
  Script arrived;
  arrived.Reporting({.activity = 50}).Roam(100).Travel(10, kNorthward).Roam(20, 10);
  EXPECT_THAT(Script(arrived).Reporting({}).Sit(4).Found(Kind::kStationary, Learned()), SizeIs(1));
  arrived.Sit(0.5).Roam(1).Sit(3);
  EXPECT_THAT(arrived.Found(Kind::kStationary, Learned()), IsEmpty());
  EXPECT_THAT(arrived.Reporting({.activity = 0}).Sit(5).Found(Kind::kStationary, Learned()),
              SizeIs(1));
}

TEST(OffRouteTest, IsRaisedOnTheWayOutAndClearedAfterTheReturn) {
  Script script;
  script.Roam(40).Travel(5, {1000, 0}).Travel(5, {-1000, 0}).Roam(20);
  const auto found = script.Found(Kind::kOffRoute, Learned());
  ASSERT_THAT(found, SizeIs(1));
  EXPECT_NEAR(DaysIn(found[0].detect_time), 41.5, 1);
  EXPECT_NEAR(DaysIn(found[0].clear_time.value()), 57, 2);
  EXPECT_THAT(found[0].explanation, ContainsRegex("^[0-9]+ km from anywhere"));
}

TEST(OffRouteTest, OneBadFixIsNotADetour) {
  EXPECT_THAT(Script().Roam(40).Stray(400).Roam(5).Found(Kind::kOffRoute, Learned()), IsEmpty());
}

TEST(OffRouteTest, AnAnimalsOwnHabitIsRaisedOnlyTheFirstTime) {
  Script script;
  for (int trip = 0; trip < 2; ++trip) script.Roam(40).Travel(5, {1000, 0}).Travel(5, {-1000, 0});
  EXPECT_THAT(script.Found(Kind::kOffRoute, Learned()), SizeIs(1));
}

TEST(OffRouteTest, AStudysFirstMigrationIsNotOffRoute) {
  std::vector<Track> winter = Flock();
  for (Track& track : winter) track.fixes.resize(8 * 60);
  const Detector detector = Must(TrainDetector(winter, {.step_count = 0}, IgnoreProgress)).detector;
  EXPECT_THAT(Script().Roam(100).Travel(10, kNorthward).Found(Kind::kOffRoute, detector),
              IsEmpty());
  EXPECT_THAT(Script().Roam(30).Travel(10, kNorthward).Found(Kind::kOffRoute, detector), SizeIs(1));
}

TEST(OffRouteTest, AnAnimalThatWasLearnedFromIsNotItsOwnExcuse) {
  std::vector<Track> tracks = Flock();
  const Track odd{"odd", Script(9).Roam(40).Travel(5, {2000, 0}).Travel(5, {-2000, 0}).fixes()};
  tracks.push_back(odd);
  const Detector detector =
      Must(TrainDetector(tracks, {.false_alerts_per_year = 5, .step_count = 0}, IgnoreProgress))
          .detector;
  const auto count = [&](std::string_view name, int first_fix) {
    return std::ranges::count(Detect(detector, name, absl::MakeSpan(odd.fixes).subspan(first_fix)),
                              Kind::kOffRoute, &Episode::kind);
  };
  EXPECT_EQ(count("odd", 1), 1);
  EXPECT_EQ(count("", 0), 1) << "It is known by its first fix.";
  EXPECT_EQ(count("follower", 1), 0);
}

TEST(TimingTest, AnAnimalThatFailsToLeaveIsLateUntilItDoes) {
  Script script;
  const auto found = script.Roam(200).Found(Kind::kTiming, Learned());
  ASSERT_THAT(found, SizeIs(1));
  EXPECT_NEAR(DaysIn(found[0].detect_time), 112, 7);
  EXPECT_FALSE(found[0].clear_time);
  EXPECT_THAT(found[0].explanation,
              ContainsRegex("^Still at this site .* days after the latest of 8 known departures"));
  EXPECT_TRUE(script.Travel(10, kNorthward).Roam(10).Found(Kind::kTiming, Learned())[0].clear_time);
}

TEST(TimingTest, AnAnimalThatArrivesWeeksAheadIsEarly) {
  const auto found =
      Script().Roam(50).Travel(10, kNorthward).Roam(5).Found(Kind::kTiming, Learned());
  ASSERT_THAT(found, SizeIs(1));
  EXPECT_THAT(found[0].explanation, HasSubstr("before the earliest of 8 known arrivals"));
}

TEST(TimingTest, ItsOwnEarlierYearCounts) {
  const auto second_spring = [](int late_days) {
    Script script;
    return LiveAYear(script, late_days).Roam(160).Found(Kind::kTiming, Learned()).back();
  };
  const Episode punctual = second_spring(0);
  EXPECT_THAT(punctual.explanation, HasSubstr("In an earlier year it left"));
  EXPECT_GT(second_spring(30).detect_time, punctual.detect_time);
}

TEST(TimingTest, AStationaryAnimalIsNotAlsoLate) {
  EXPECT_THAT(Script().Roam(60).Sit(100).Found(Kind::kTiming, Learned()), IsEmpty());
}

TEST(MovementTest, ADayFarFasterThanAnyIsRaised) {
  const auto found =
      Script().Roam(100).Travel(4, kNorthward).Roam(1).Found(Kind::kMovement, Learned());
  ASSERT_THAT(found, SizeIs(1));
  EXPECT_THAT(found[0].explanation, ContainsRegex("^Travelled [67][0-9]{2} km in a day"));
}

TEST(MovementTest, TheAutoencoderFindsARestlessAnimalAndNamesItsInputs) {
  std::vector<Track> tracks(8);
  for (int i = 0; i < tracks.size(); ++i) {
    tracks[i] = {std::to_string(i),
                 Script(100 + i).Roam(150 + i).Travel(10, kNorthward).Roam(200).fixes()};
  }
  const Detector detector =
      Must(TrainDetector(tracks, {.step_count = 150}, IgnoreProgress)).detector;
  EXPECT_THAT(Script().Roam(55).Found(Kind::kMovement, detector), IsEmpty());
  const auto found = Script().Roam(40).Roam(15, 20).Found(Kind::kMovement, detector);
  ASSERT_THAT(found, SizeIs(1));
  EXPECT_THAT(found[0].explanation, HasSubstr("fit no usual pattern"));
  double total = 0;
  for (const Driver& driver : found[0].drivers) total += driver.share;
  EXPECT_NEAR(total, 1, 1e-9);
  EXPECT_TRUE(std::ranges::is_sorted(found[0].drivers, std::greater(), &Driver::share));
}

TEST(EpisodesTest, EveryKindSaysCheckAndGivesNumbers) {
  const Script script = Unlucky();
  std::set<Kind> kinds;
  for (const Episode& episode : Detect(Learned(), "", script.fixes(), script.readings())) {
    kinds.insert(episode.kind);
    EXPECT_THAT(episode.explanation, ContainsRegex("([0-9]|signal is on).*Check "));
    EXPECT_THAT(episode.explanation, Not(ContainsRegex("dead|nan|inf")));
    EXPECT_THAT(episode.drivers, Not(IsEmpty()));
    EXPECT_GE(episode.score, 1);
    EXPECT_LE(episode.start_time, episode.detect_time);
  }
  EXPECT_THAT(kinds, SizeIs(kKinds.size()));
}

TEST(EpisodesTest, LaterFixesChangeNothingButTheAllClear) {
  const std::vector<Fix> fixes = Unlucky().fixes();
  const std::vector<Episode> whole = Detect(Learned(), "", fixes);
  for (size_t count = 1; count < fixes.size(); count += 37) {
    const absl::Time end = fixes[count - 1].time;
    std::vector<Episode> expected = whole;
    std::erase_if(expected, [&](const Episode& episode) { return episode.detect_time > end; });
    for (Episode& episode : expected) {
      if (episode.clear_time > end) episode.clear_time.reset();
    }
    ASSERT_EQ(Detect(Learned(), "", absl::MakeSpan(fixes).first(count)), expected) << count;
  }
}

TEST(SeasonScoreTest, RanksADetourAboveAUsualJourneyAndIgnoresWhatFollows) {
  const std::vector<Period> seasons = {{kNewYear + absl::Hours(2400), kNewYear + absl::Hours(2640)},
                                       {kNewYear - absl::Hours(99), kNewYear - absl::Hours(1)}};
  const auto score = [&](const Script& script) {
    return ScoreSeasons(Learned(), {"", script.fixes()}, seasons);
  };
  Script usual;
  const auto scores = score(usual.Roam(100).Travel(10, kNorthward).Roam(1));
  EXPECT_LT(scores[0].value().score, 1);
  EXPECT_EQ(scores[0]->day_count, 11);
  EXPECT_FALSE(scores[1]);
  EXPECT_EQ(score(usual.Sit(50))[0]->score, scores[0]->score);

  const SeasonScore detour = score(Script().Roam(100).Travel(10, {2000, 2000}))[0].value();
  EXPECT_GT(detour.score, 1);
  EXPECT_EQ(detour.main_kind, Kind::kOffRoute);
}

}  // namespace
}  // namespace misa::anomaly
