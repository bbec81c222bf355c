#include <cmath>

#include "tests/services/anomaly/model/test_support.h"

namespace misa::anomaly {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::Field;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::SizeIs;

TEST(PlainRulesTest, AnAnimalThatRoamsRaisesNothing) {
  EXPECT_THAT(Detect({}, "", Script().Roam(200).fixes()), IsEmpty());
  EXPECT_EQ(Detector().method(), kPlainRules);
}

TEST(StationaryTest, IsRaisedAfterTwoDaysAndClearedWhenItMovesOn) {
  const auto found = Script().Roam(10).Sit(6).Roam(5).Found(Kind::kStationary);
  ASSERT_THAT(found, SizeIs(1));
  EXPECT_EQ(DaysIn(found[0].start_time), 10);
  EXPECT_EQ(DaysIn(found[0].detect_time), 12);
  EXPECT_NEAR(DaysIn(found[0].clear_time.value()), 16.5, 0.2);
  EXPECT_EQ(found[0].explanation,
            "Within 40 m of one spot for 48 hours (17 fixes), which reaches the limit for a "
            "rest. Check the animal, and whether the tag has come off.");
}

TEST(StationaryTest, BadFixesFromATagOnTheGroundMakeNoSecondEpisode) {
  Script script;
  script.Roam(10).Sit(3);
  for (int i = 0; i < 5; ++i) script.Stray(3).Stray(-4).Sit(3);
  const auto found = script.Found(Kind::kStationary);
  ASSERT_THAT(found, SizeIs(1));
  EXPECT_FALSE(found[0].clear_time);
}

TEST(StationaryTest, ALoneNearStrayDoesNotDelayIt) {
  const auto found = Script().Roam(10).Sit(1.5).Stray(0.1).Sit(2).Found(Kind::kStationary);
  ASSERT_THAT(found, SizeIs(1));
  EXPECT_EQ(DaysIn(found[0].detect_time), 12);
}

TEST(StationaryTest, AnAnimalThatLeavesItsRoostEachDayIsNotStationary) {
  Script script;
  for (int day = 0; day < 30; ++day) script.Sit(0.875).Stray(5);
  EXPECT_THAT(script.Found(Kind::kStationary), IsEmpty());
}

TEST(StationaryTest, TheRadiusAndTheWaitGrowWithTheReportedError) {
  const auto coarse = [](bool is_reported) {
    return Script().WithError(300, is_reported).Roam(10, 20).Sit(30).Found(Kind::kStationary);
  };
  EXPECT_THAT(coarse(false), IsEmpty());
  const auto found = coarse(true);
  ASSERT_THAT(found, SizeIs(1));
  EXPECT_GT(DaysIn(found[0].detect_time), 18);
}

TEST(StationaryTest, ASparseTagNeedsFourFixes) {
  EXPECT_THAT(Script().Every(120).Roam(50).Sit(15).Found(Kind::kStationary), IsEmpty());
  EXPECT_THAT(Script().Every(120).Roam(50).Sit(20).Found(Kind::kStationary), SizeIs(1));
}

TEST(StationaryTest, AnAnimalThatCameBackToSitAgainIsNesting) {
  Script script;
  script.Roam(10).Sit(0.5).Roam(1).Sit(1.75).Roam(1).Sit(3.5);
  EXPECT_THAT(script.Found(Kind::kStationary), IsEmpty());
  EXPECT_THAT(script.Sit(3).Found(Kind::kStationary), SizeIs(1));
}

TEST(SensorsTest, TheMortalitySignalRaisesAtOnceAndClearsWhenItGoesOff) {
  Script script;
  script.Reporting({.mortality = false}).Roam(5).Reporting({.mortality = true}).Sit(0.25);
  script.Reporting({}).Sit(0.25).Reporting({.mortality = false}).Roam(1);
  EXPECT_THAT(script.Found(Kind::kStationary), IsEmpty());
  const auto found = script.Found(Kind::kMortalitySignal);
  ASSERT_THAT(found, SizeIs(1));
  EXPECT_EQ(DaysIn(found[0].detect_time), 5);
  EXPECT_EQ(DaysIn(found[0].clear_time.value()), 5.5);
  EXPECT_THAT(found[0].explanation, HasSubstr("mortality signal is on"));
}

TEST(SensorsTest, TheMortalitySignalIsRaisedDuringAStationaryEpisode) {
  Script script;
  script.Roam(5).Sit(60).Reporting({.mortality = true}).Sit(5);
  EXPECT_THAT(script.Found(Kind::kStationary), SizeIs(1));
  const auto found = script.Found(Kind::kMortalitySignal);
  ASSERT_THAT(found, SizeIs(1));
  EXPECT_EQ(DaysIn(found[0].start_time), 65);
  EXPECT_FALSE(found[0].clear_time);
  EXPECT_EQ(
      found[0].explanation,
      "The tag's mortality signal is on. It has sent 481 fixes, over 60 days, from within 40 m "
      "of one spot. Check the animal, and whether the tag has come off.");
  EXPECT_EQ(found[0].drivers, (std::vector<Driver>{{"time within 40 m", "h", 1440, 48, 0}}));
}

TEST(SensorsTest, ActivityAndTemperatureHastenOrDelayAStationaryAlert) {
  const auto detect = [](const TagReadings& before, const TagReadings& during) {
    return Script()
        .Reporting(before)
        .Roam(10)
        .Reporting(during)
        .Sit(6)
        .Found(Kind::kStationary)
        .at(0);
  };
  const Episode flat = detect({.activity = 80}, {.activity = 0});
  EXPECT_EQ(DaysIn(flat.detect_time), 11);
  EXPECT_THAT(flat.drivers, Contains(AllOf(Field(&Driver::input, "activity"),
                                           Field(&Driver::seen, 0), Field(&Driver::share, 0.5))));
  EXPECT_EQ(DaysIn(detect({.activity = 80}, {.activity = 70}).detect_time), 14);

  const Episode cold = detect({.temperature_celsius = 30}, {.temperature_celsius = 8});
  EXPECT_EQ(DaysIn(cold.detect_time), 11);
  EXPECT_THAT(cold.explanation, HasSubstr("temperature is 8 °C, against a usual 29.66 °C"));
}

TEST(SilentTest, TheEpisodeForeseenIsTheOneThatTheNextFixClears) {
  Script script;
  script.Reporting({.battery_volts = 4}).Roam(60).Reporting({.battery_volts = 3.3}).Roam(2);
  Monitor monitor({});
  EXPECT_FALSE(monitor.Silence());
  for (size_t i = 0; i < script.fixes().size(); ++i) {
    monitor.Observe(script.fixes()[i], script.readings()[i]);
  }
  Episode silence = monitor.Silence().value();
  EXPECT_EQ(silence.detect_time - silence.start_time, absl::Hours(24));
  EXPECT_THAT(silence.explanation, HasSubstr("The battery was running down."));

  const Fix next = script.Skip(3).Roam(0.125).fixes().back();
  silence.clear_time = next.time;
  EXPECT_EQ(monitor.Observe(next), std::vector{silence});
}

TEST(SilentTest, ADutyCycleIsNotASilence) {
  Script script;
  for (int cycle = 0; cycle < 30; ++cycle) script.Roam(0.5).Skip(4);
  EXPECT_THAT(script.Found(Kind::kSilent), IsEmpty());
  EXPECT_THAT(script.Skip(12).Roam(1).Found(Kind::kSilent), SizeIs(1));
}

TEST(SilentTest, OneOutageDoesNotExcuseTheNext) {
  EXPECT_THAT(Script().Roam(60).Skip(20).Roam(5).Skip(20).Roam(1).Found(Kind::kSilent), SizeIs(2));
}

TEST(ImplausibleTest, NearbyJumpsMakeOneEpisodeThatKeepsTheLastGoodFix) {
  Script script;
  const Fix good = script.Roam(5).fixes().back();
  const auto found = script.Stray(3000).Roam(2).Stray(-2000).Roam(10).Found(Kind::kImplausible);
  ASSERT_THAT(found, SizeIs(1));
  EXPECT_EQ(found[0].last_fix, good);
  EXPECT_NEAR(found[0].drivers.at(0).seen, 1000, 5);
  EXPECT_TRUE(found[0].clear_time);
}

TEST(ImplausibleTest, ABadFirstFixDoesNotBlindTheMonitor) {
  const auto found = Script().Every(0.5).Stray(15000).Sit(3).Found(Kind::kStationary);
  ASSERT_THAT(found, SizeIs(1));
  EXPECT_LT(DaysIn(found[0].detect_time), 2.2);
}

TEST(MonitorTest, IgnoresFixesThatAreOldOrInvalid) {
  Monitor monitor({});
  const Fix fix{kNewYear, {10, 10}};
  monitor.Observe(fix);
  const std::string before = monitor.Save();
  const absl::Time later = kNewYear + absl::Hours(1);
  for (const Fix& bad : {fix, Fix{later, {NAN, 0}}, Fix{later, {95, 0}}, Fix{later, {10, 10}, NAN},
                         Fix{absl::InfiniteFuture(), {10, 10}}}) {
    EXPECT_THAT(monitor.Observe(bad), IsEmpty());
  }
  EXPECT_EQ(monitor.Save(), before);
}

}  // namespace
}  // namespace misa::anomaly
