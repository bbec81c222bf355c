#include "services/anomaly/model/explanation.h"

#include "tests/services/anomaly/model/test_support.h"

namespace misa::anomaly {
namespace {

using ::testing::HasSubstr;
using ::testing::SizeIs;
using ::testing::StartsWith;

Episode Explained(Signal signal, const Findings& findings) {
  Model model;
  model.thresholds[signal] = 2;
  Episode episode{.kind = kKindOf[signal]};
  Explain(signal, model, Gauges(), findings, episode);
  return episode;
}

Episode FirstStop(const Script& script) { return script.Found(Kind::kStationary).at(0); }

TEST(ExplanationTest, AWideRadiusIsInKilometres) {
  const Episode stop = FirstStop(Script().WithError(1000, true).Roam(10, 100).Sit(90));
  EXPECT_THAT(stop.explanation, ::testing::ContainsRegex("^Within (3|15) km of one spot"));
  EXPECT_THAT(stop.drivers.at(0).input, ::testing::EndsWith(" km"));
}

TEST(ExplanationTest, AStopPastTheLimitNamesIt) {
  EXPECT_THAT(FirstStop(Script().Every(20).Roam(10).Sit(6)).explanation,
              HasSubstr("for 60 hours (4 fixes), where the limit for a rest is 48 hours."));
}

TEST(ExplanationTest, AStopThatTheSensorsHastenedSaysSo) {
  const Episode stop =
      FirstStop(Script().Reporting({.activity = 80}).Roam(10).Reporting({.activity = 0}).Sit(2));
  EXPECT_THAT(stop.explanation,
              HasSubstr("24 hours (9 fixes), and the tag's sensors suggest more"));
  EXPECT_EQ(stop.drivers.at(0).expected, 24);
}

TEST(ExplanationTest, AUsualReadingIsNotComparedWithItself) {
  const auto stop_at = [](float volts) {
    return FirstStop(Script()
                         .Reporting({.battery_volts = 4})
                         .Roam(10)
                         .Reporting({.battery_volts = volts})
                         .Sit(3));
  };
  EXPECT_THAT(stop_at(3.98F).explanation, HasSubstr("voltage is 3.98 V, about as usual."));
  EXPECT_THAT(stop_at(3.98F).drivers, SizeIs(1));
  EXPECT_THAT(stop_at(3.6F).explanation, HasSubstr("voltage is 3.6 V, against a usual"));
  EXPECT_THAT(stop_at(3.6F).drivers, SizeIs(2));
}

TEST(ExplanationTest, ALateAnimalsSentenceAndDriverGiveTheSameDays) {
  const auto late = [](int visit_count, int miss_count, double mean_days) {
    return Explained(kLate, {.timing = {.late = {.visit_count = visit_count,
                                                 .miss_count = miss_count,
                                                 .least_days = 24,
                                                 .mean_days = mean_days}}});
  };
  EXPECT_THAT(late(5, 5, 42).explanation, HasSubstr("24 days after the latest of 5 known"));
  EXPECT_EQ(late(5, 5, 42).drivers.at(0).seen, 24);
  EXPECT_THAT(late(5, 4, 42).explanation, HasSubstr("on average 42 days after those departures."));
  EXPECT_EQ(late(5, 4, 42).drivers.at(0).seen, 42);
  EXPECT_THAT(late(5, 1, 24).explanation, HasSubstr("ended, 24 days after that departure."));
  EXPECT_THAT(late(1, 1, 24).explanation, HasSubstr("24 days after the only known departure."));
}

TEST(ExplanationTest, ADirectionIsNamedAndNeverNegative) {
  const auto northward = [](float seen, float expected) {
    Findings findings;
    findings.surprise.error = 3;
    findings.surprise.errors.back() = 18;
    findings.surprise.seen.back() = seen;
    findings.surprise.expected.back() = expected;
    return Explained(kPattern, findings);
  };
  EXPECT_THAT(northward(-0.8F, -0.015F).explanation,
              HasSubstr("southward part of a full day's travel: 80 %, where 1.5 % was expected."));
  const Driver stalled = northward(-0.1F, 0.5F).drivers.at(0);
  EXPECT_THAT(stalled.input, StartsWith("northward"));
  EXPECT_EQ(stalled.seen, 0);
  EXPECT_EQ(stalled.expected, 50);
}

}  // namespace
}  // namespace misa::anomaly
