#include "services/story/events/relevance.h"

#include "common/rpc/convert.h"
#include "tests/support/status.h"

namespace misa::story {
namespace {

absl::Time OnDay(double day) { return absl::UnixEpoch() + day * absl::Hours(24); }

v1::PassageMatch EventAt(geo::LatLng place, double day) {
  v1::PassageMatch match;
  v1::EventContext& context = *match.mutable_passage()->mutable_context();
  *context.mutable_place()->mutable_center() = rpc::ToProto(place);
  *context.mutable_start_time() = *context.mutable_end_time() = rpc::ToProto(OnDay(day));
  return match;
}

TEST(RelevanceTest, AnEventBetweenTwoFixesCountsOnlyIfTheGapIsShort) {
  const JourneyQuery journey{
      .fixes = {{OnDay(0), {0, 176}}, {OnDay(2), {0, -176}}, {OnDay(12), {0, -168}}}};
  const JourneyFilter filter(journey);
  v1::PassageMatch met = EventAt({0.2, 180}, 1);
  ASSERT_TRUE(filter.Admit(met));
  EXPECT_NEAR(met.distance_km(), 22, 1);
  for (v1::PassageMatch missed :
       {EventAt({0, 180}, 3), EventAt({1, 180}, 1), EventAt({0, -172}, 7)}) {
    EXPECT_FALSE(filter.Admit(missed));
  }
}

TEST(RelevanceTest, TheDayOfAMeetingIsTheEventsOwnIfTheAnimalWasNearThen) {
  const JourneyQuery journey{
      .fixes = {{OnDay(0.5), {0, 0}}, {OnDay(1.5), {0, 0.05}}, {OnDay(2.5), {0, 0.01}}}};
  v1::PassageMatch met = EventAt({0, 0}, 1.25);
  ASSERT_TRUE(JourneyFilter(journey).Admit(met));
  EXPECT_EQ(rpc::ToTime(met.nearest_time()), OnDay(1.5));
}

TEST(RelevanceTest, APassageWithNoPlaceMustNameSomethingOfTheJourney) {
  JourneyQuery journey{.species_names = {"white stork"}, .place_names = {"Spain"}, .fixes = {{}}};
  journey.animal.set_id("Zoë / B2");
  const auto admits = [&](std::string_view text, bool has_period) {
    v1::PassageMatch match;
    match.mutable_passage()->set_text(text);
    if (has_period) match.mutable_passage()->mutable_context()->mutable_start_time();
    return JourneyFilter(journey).Admit(match);
  };
  EXPECT_TRUE(admits("White Storks soar.", false));
  EXPECT_TRUE(admits("ZOE's nest", false));
  EXPECT_TRUE(admits("Drought in Spain", true));
  EXPECT_FALSE(admits("Drought in Spain", false));
  EXPECT_FALSE(admits("Black storks have white bellies, on the B2 road.", true));
}

}  // namespace
}  // namespace misa::story
