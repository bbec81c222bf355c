#include <algorithm>
#include <cmath>
#include <iterator>
#include <numeric>
#include <string>
#include <vector>

#include "absl/time/civil_time.h"

#include "common/track/simulator.h"
#include "services/memory/journeys/messages.h"
#include "services/memory/journeys/search.h"
#include "services/memory/store/cosine.h"
#include "tests/support/status.h"

namespace misa::memory {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using testing::Must;

// An animal that lives 60 days in one place, goes east at an even pace, and lives 60 in another.
struct Trip {
  absl::CivilDay departure{2020, 9, 1};
  double latitude = 0;
  double longitude = 10;
  double degrees = 20;
  double days = 20;
  double last_day = 80;  // Of its fixes, from the departure.
  double first_day = -60;
  double fixes_per_day = 4;

  absl::Time At(double day) const {
    return absl::FromCivil(departure, absl::UTCTimeZone()) + absl::Hours(24 * day);
  }

  std::vector<Fix> Fixes() const {
    std::vector<Fix> fixes;
    for (int step = first_day * fixes_per_day; step <= last_day * fixes_per_day; ++step) {
      const double day = step / fixes_per_day;
      const double east = longitude + degrees * std::clamp(day / days, 0.0, 1.0);
      fixes.push_back({At(day), {latitude, std::remainder(east, 360)}});
    }
    return fixes;
  }
};

class JourneysTest : public ::testing::Test {
 protected:
  JourneyOf Add(const std::string& id, const std::vector<Fix>& fixes, std::string taxon = "") {
    travellers.push_back(std::make_shared<Traveller>(Must(Traveller::Create(
        *engine, id, id, std::move(taxon), FindJourneys(FindSeasons(fixes), fixes)))));
    return {travellers.back().get(), travellers.back()->journeys.size() - 1};
  }

  std::vector<std::string> Ranking(JourneyOf asked, const Conditions& conditions = {},
                                   int shortlist_size = kJourneyShortlistSize) {
    std::vector<std::string> ids;
    for (const Match& match :
         Must(FindMatches(*engine, Yardstick(asked.journey(), 25),
                          FindCandidates(travellers, asked, conditions), 10, shortlist_size))) {
      ids.push_back(match.other.traveller->id);
    }
    return ids;
  }

  v1::SimilarJourney Compare(const Trip& asked_trip, const Trip& other_trip) {
    const JourneyOf asked = Add("asked", asked_trip.Fixes());
    const JourneyOf other = Add("other", other_trip.Fixes());
    const Yardstick yardstick(asked.journey(), 25);
    return Describe(asked, yardstick, {other, yardstick.Measure(other.journey()).value()},
                    {.present = asked_trip.At(asked_trip.last_day)});
  }

  const std::unique_ptr<automaton::Engine> engine = Must(automaton::Engine::Create({}, 1));
  Travellers travellers;
  const absl::CivilDay year_before{2019, 9, 1};
};

TEST_F(JourneysTest, RouteTimingAndPaceEachCountAndTheWayBackNever) {
  Add("same", Trip{year_before}.Fixes());
  Add("aside", Trip{.departure = year_before, .latitude = 1}.Fixes());
  Add("far", Trip{.departure = year_before, .latitude = 8}.Fixes());
  Add("elsewhere", Trip{.departure = year_before, .latitude = 20}.Fixes());
  Add("late", Trip{year_before + 40}.Fixes());
  Add("fast", Trip{.departure = year_before + 3, .days = 14}.Fixes());
  Add("back", Trip{.departure = year_before, .longitude = 30, .degrees = -20}.Fixes());
  EXPECT_THAT(Ranking(Add("asked", Trip().Fixes())),
              ElementsAre("same", "fast", "aside", "late", "far"));
}

TEST_F(JourneysTest, SaysHowOneDiffers) {
  const auto match = Compare({}, {.departure = year_before - 10, .latitude = 3, .days = 10});
  EXPECT_NEAR(match.route_gap_km(), 333.6, 1);
  EXPECT_THAT(match.likenesses(), IsEmpty());
  EXPECT_THAT(
      match.differences(),
      ElementsAre("Its route lies 334 km from this one on average.",
                  "It set out 334 km north of this one.", "It settled 334 km north of this one.",
                  "It left 10 days earlier in the year.", "It arrived 20 days earlier in the year.",
                  HasSubstr("It was faster: 22")));
}

TEST_F(JourneysTest, TheDateLineAndTheNewYearAreNoSeams) {
  const Trip asked{.departure{2021, 1, 2}, .longitude = -179.9};
  const Trip other{.departure{2019, 12, 30}, .longitude = 179.9};
  const auto across = Compare(asked, other);
  const auto within = Compare({.departure{2021, 6, 4}, .longitude = 0.1},
                              {.departure{2020, 6, 1}, .longitude = -0.1});
  EXPECT_EQ(across.start_shift_days(), -3);
  EXPECT_NEAR(across.start_gap_km(), 22.2, 0.5);
  EXPECT_NEAR(across.similarity(), within.similarity(), 0.02);
  EXPECT_GT(
      Cosine(VectorsOf(travellers[0]->journeys[0])[0], VectorsOf(travellers[1]->journeys[0])[0]),
      0.999);
}

TEST_F(JourneysTest, ATagsRateHardlyMatters) {
  EXPECT_GT(
      Compare({.fixes_per_day = 24}, {.departure = year_before, .fixes_per_day = 0.5}).similarity(),
      0.98);
}

TEST_F(JourneysTest, AJourneyUnderWayIsHeldAgainstTheSameStretch) {
  const auto match = Compare({.last_day = 5}, {.departure = year_before, .fixes_per_day = 0.5});
  EXPECT_GT(match.similarity(), 0.98);
  EXPECT_NEAR(match.compared().distance_km(), 556, 30);
  EXPECT_NEAR(match.remainder().duration_days(), 15, 0.3);
  EXPECT_THAT(match.remainder_summary(), HasSubstr("went on for 15 days"));
}

TEST_F(JourneysTest, SoIsOneThatWasTaggedOnTheWay) {
  const auto match = Compare({.first_day = 12}, {year_before});
  EXPECT_GT(match.similarity(), 0.98);
  EXPECT_NEAR(match.compared().duration_days(), 8, 0.3);
  EXPECT_FALSE(match.has_remainder());
}

TEST_F(JourneysTest, OneThatIsKnownOnlyInPartIsComparedOverThatPart) {
  for (const Trip& half : {Trip{.departure = year_before, .last_day = 10},
                           Trip{.departure = year_before, .first_day = 10}}) {
    const auto match = Compare({}, half);
    EXPECT_LT(match.route_gap_km(), 5);
    EXPECT_NEAR(match.coverage(), 0.5, 0.02);
    EXPECT_NEAR(match.similarity(), 0.84, 0.02);
    EXPECT_THAT(match.differences(), ElementsAre(HasSubstr("Its fixes cover only")));
  }
  EXPECT_NEAR(Compare({.last_day = 16}, {.departure = year_before, .last_day = 4}).coverage(), 0.25,
              0.02);
  EXPECT_EQ(Compare({.last_day = 4}, {.departure = year_before, .last_day = 16}).coverage(), 1);
}

TEST_F(JourneysTest, OneThatEndedEarlyOnTheRouteOutranksOneBesideItAlsoInAShortlist) {
  Add("aside", Trip{.departure = year_before, .latitude = 3}.Fixes());
  Add("lost", Trip{.departure = year_before, .last_day = 5}.Fixes());
  const JourneyOf asked = Add("asked", Trip().Fixes());
  EXPECT_THAT(Ranking(asked), ElementsAre("lost", "aside"));
  EXPECT_THAT(Ranking(asked, {}, 1), ElementsAre("lost"));
}

TEST_F(JourneysTest, APoorMatchIsMarkedAndAUselessOneLeftOut) {
  Add("useless", Trip{.departure = year_before + 60, .latitude = 8}.Fixes());
  EXPECT_THAT(Ranking(Add("asked", Trip().Fixes())), IsEmpty());
  EXPECT_TRUE(Compare({}, {.departure = year_before, .latitude = 5}).poor());
  EXPECT_FALSE(Compare({}, {.departure = year_before, .latitude = 1}).poor());
}

TEST_F(JourneysTest, AGapIsNotTheEndOfATrack) {
  const auto ending = [&](double last_day) {
    std::vector<Fix> fixes = Trip{.last_day = last_day}.Fixes();
    std::ranges::copy(Trip{.last_day = 260, .first_day = 200}.Fixes(), std::back_inserter(fixes));
    return Describe({Add("a", fixes).traveller, 0}, {.present = Trip().At(260)}).ending();
  };
  EXPECT_EQ(ending(5).outcome(), v1::JourneyEnding::OUTCOME_GAP);
  EXPECT_EQ(
      ending(5).summary(),
      "Its fixes break off on 2020-09-06, and resume on 2021-03-20, so its arrival was not seen.");
  EXPECT_EQ(ending(80).sequel(), v1::JourneyEnding::SEQUEL_GAP);
  EXPECT_THAT(ending(80).summary(), HasSubstr("60 days later, and resume on 2021-03-20."));
}

TEST_F(JourneysTest, ARestAtTheEndOfTheFixesDoesNotSlowThePace) {
  const auto match = Compare({.last_day = 45}, {year_before});
  EXPECT_GT(match.similarity(), 0.98);
  EXPECT_FALSE(match.has_remainder());
}

TEST_F(JourneysTest, AnEndingDependsOnHowOldTheLastFixIs) {
  const auto ending = [&](const Trip& trip, double silent_days) {
    return Describe(Add("a", trip.Fixes()), {.present = trip.At(trip.last_day + silent_days)})
        .ending();
  };
  EXPECT_EQ(ending({.last_day = 5}, 1).outcome(), v1::JourneyEnding::OUTCOME_UNDER_WAY);
  EXPECT_EQ(ending({.last_day = 5}, 30).summary(),
            "Its fixes stop on 2020-09-06, before it could be seen to settle.");
  EXPECT_EQ(ending({}, 1).summary(),
            "It arrived on 2020-09-21 and was still there 60 days later, at its last fix.");
  EXPECT_EQ(ending({}, 30).sequel(), v1::JourneyEnding::SEQUEL_FIXES_END);
}

TEST_F(JourneysTest, OnlyEarlierJourneysOfTheTaxonCountUnlessAsked) {
  Add("earlier", Trip{year_before}.Fixes(), "stork");
  Add("cuckoo", Trip{year_before}.Fixes(), "cuckoo");
  Add("later", Trip{year_before + 400}.Fixes(), "stork");
  const JourneyOf asked = Add("asked", Trip().Fixes(), "stork");
  EXPECT_THAT(Ranking(asked), ElementsAre("earlier"));
  EXPECT_THAT(Ranking(asked, {.include_later = true}), ElementsAre("earlier", "later"));
  EXPECT_THAT(Ranking(asked, {.ended_before = Trip{year_before}.At(10)}), IsEmpty());
  EXPECT_THAT(Ranking(asked, {.include_others = false}), IsEmpty());
}

TEST_F(JourneysTest, AShortlistOfATenthMostlyKeepsTheBestMatch) {
  const std::vector<Track> tracks = SimulateMigrations(
      {.animal_count = 50, .resident_count = 0, .fix_interval = absl::Hours(12)});
  std::vector<JourneyOf> latest;
  latest.reserve(tracks.size());
  for (const Track& track : tracks) latest.push_back(Add(track.animal, track.fixes));
  int kept_count = 0;
  int under_way_count = 0;
  for (const JourneyOf asked : absl::MakeSpan(latest).first(20)) {
    const int size = FindCandidates(travellers, asked, {}).size() / 10;
    const std::vector<std::string> shortlisted = Ranking(asked, {}, size);
    kept_count += !shortlisted.empty() && shortlisted.front() == Ranking(asked).at(0);
    under_way_count += asked.journey().season.open_end;
  }
  RecordProperty("kept_of_20", kept_count);
  EXPECT_GT(kept_count, 10);  // Chance would keep 2.
  EXPECT_GE(under_way_count, 5);
}

TEST(ProfileTest, AStretchThatGoesNowhereStillHasAUnitVector) {
  const Waypoint pole{absl::UnixEpoch(), geo::ToVector({90, 0})};
  const std::vector<float> vector = ToUnitVector(Profile({pole}));
  ASSERT_EQ(vector.size(), kJourneyDimensionCount);
  EXPECT_NEAR(std::inner_product(vector.begin(), vector.end(), vector.begin(), 0.0), 1, 1e-6);
}

}  // namespace
}  // namespace misa::memory
