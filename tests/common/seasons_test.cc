#include "common/track/seasons.h"

#include <algorithm>
#include <cmath>
#include <random>
#include <string>
#include <vector>

#include "absl/strings/str_join.h"

#include "tests/support/status.h"

namespace misa {
namespace {

using enum SeasonCorrection::Boundary;

absl::Time OnDay(double day) {
  return absl::FromUnixSeconds(1'600'000'000) + absl::Hours(24 * day);
}
double DayOf(absl::Time time) { return absl::ToDoubleHours(time - OnDay(0)) / 24; }

// Makes a track with four fixes a day, a few kilometres about the places that it is told.
class Itinerary {
 public:
  explicit Itinerary(geo::LatLng home = {50, 10}) : frame_(home) {}

  Itinerary& Go(double east_km, double north_km, int days) {
    for (int left = 4 * days; left > 0; --left) {
      at_ = {at_.east_km + (east_km - at_.east_km) / left,
             at_.north_km + (north_km - at_.north_km) / left};
      day_ += 0.25;
      const geo::Offset seen{at_.east_km + 3 * std::sin(7 * day_),
                             at_.north_km + 3 * std::cos(5 * day_)};
      fixes.push_back({OnDay(day_), geo::ToLatLng(frame_.Unproject(seen))});
    }
    return *this;
  }
  Itinerary& Stay(int days) { return Go(at_.east_km, at_.north_km, days); }
  Itinerary& Silence(int days) {
    day_ += days;
    return *this;
  }

  std::vector<Fix> fixes;

 private:
  geo::LocalFrame frame_;
  geo::Offset at_;
  double day_ = 0;
};

// It leaves on the days 60 and 186, and arrives on 86 and 206.
Itinerary Migrant(geo::LatLng home = {50, 10}) {
  return Itinerary(home)
      .Stay(60)
      .Go(0, -1000, 10)
      .Stay(6)
      .Go(0, -2000, 10)
      .Stay(100)
      .Go(0, 0, 20)
      .Stay(60);
}

std::string KindsOf(const std::vector<Season>& seasons) {
  return absl::StrJoin(seasons, " ",
                       [](std::string* out, const Season& s) { out->append(NameOf(s.kind)); });
}
std::string KindsOf(const Itinerary& itinerary) { return KindsOf(FindSeasons(itinerary.fixes)); }

TEST(SeasonsTest, AMigrationHasItsDatesDistanceAndStopoverAnywhereOnEarth) {
  for (const geo::LatLng home : {geo::LatLng{50, 10}, {-35, -60}, {10, 180}, {-81, 0}, {90, 0}}) {
    const std::vector<Season> seasons = FindSeasons(Migrant(home).fixes);
    ASSERT_EQ(KindsOf(seasons), "residence migration residence migration residence");
    const Season& out = seasons[1];
    EXPECT_NEAR(DayOf(out.start), 60, 0.5);
    EXPECT_NEAR(DayOf(out.end), 86, 0.5);
    EXPECT_NEAR(out.distance_km(), 2000, 5);
    EXPECT_LT(geo::DistanceKm(out.origin, home), 2);
    ASSERT_EQ(out.stopovers.size(), 1);
    EXPECT_NEAR(DayOf(out.stopovers[0].start), 70, 0.5);
    EXPECT_NEAR(DayOf(out.stopovers[0].end), 76, 0.5);
    EXPECT_TRUE(seasons[3].stopovers.empty());
  }
}

TEST(SeasonsTest, ForaysOutliersAndSmallShiftsLeaveAResidentOneResidence) {
  Itinerary resident =
      Itinerary().Stay(20).Go(200, 0, 2).Go(0, 0, 2).Stay(90).Go(35, 0, 1).Stay(90);
  resident.fixes[300].place = {0, 0};
  EXPECT_EQ(KindsOf(resident), "residence");
}

TEST(SeasonsTest, AJourneyIsUnfinishedUntilTheTrackShowsWhatItWas) {
  Itinerary animal = Itinerary().Stay(60).Go(600, 0, 10).Stay(10);
  EXPECT_EQ(KindsOf(animal), "residence unfinished");
  EXPECT_TRUE(FindSeasons(animal.fixes).back().open_end);
  EXPECT_EQ(KindsOf(animal.Stay(100)), "residence unfinished residence");
  EXPECT_FALSE(FindSeasons(animal.fixes)[1].open_end);
  EXPECT_EQ(KindsOf(Itinerary(animal).Stay(300)), "residence dispersal residence");
  EXPECT_EQ(KindsOf(Itinerary(animal).Silence(290).Stay(9)),
            "residence unfinished residence unknown residence");
  EXPECT_EQ(KindsOf(animal.Go(100, 0, 10)), "residence migration residence unfinished");
}

TEST(SeasonsTest, EveryLegOfARoundTripIsAMigration) {
  EXPECT_EQ(KindsOf(Itinerary()
                        .Stay(60)
                        .Go(0, -3000, 20)
                        .Stay(50)
                        .Go(400, -3000, 4)
                        .Stay(50)
                        .Go(0, 0, 20)
                        .Stay(300)),
            "residence migration residence migration residence migration residence");
}

TEST(SeasonsTest, AWinterSpentWanderingIsNotPartOfTheJourneys) {
  Itinerary stork = Itinerary().Stay(60).Go(0, -4000, 20);
  for (int lap = 0; lap < 5; ++lap) stork.Go(150, -4100, 10).Go(-100, -4000, 10);
  EXPECT_EQ(KindsOf(stork.Go(0, 0, 20).Stay(60)),
            "residence migration roaming migration residence");
}

TEST(SeasonsTest, ANomadRoams) {
  Itinerary nomad;
  for (int week = 0; week < 100; ++week)
    nomad.Go(300 * std::sin(week * 2.4), 300 * std::cos(week * 0.9), 7);
  EXPECT_EQ(KindsOf(nomad), "roaming");
}

TEST(SeasonsTest, ALongSilenceIsNotTakenForAStay) {
  EXPECT_EQ(KindsOf(Itinerary().Stay(60).Silence(200).Stay(60)), "residence unknown residence");
  EXPECT_EQ(KindsOf(Itinerary().Stay(60).Silence(20).Stay(60)), "residence");
}

TEST(SeasonsTest, ScalesDecideWhatCounts) {
  const Itinerary deer = Itinerary().Stay(60).Go(30, 0, 2).Stay(90).Go(0, 0, 2).Stay(60);
  EXPECT_EQ(KindsOf(deer), "residence");
  EXPECT_EQ(KindsOf(FindSeasons(deer.fixes, {.range_km = 8, .journey_km = 20})),
            "residence migration residence migration residence");
  EXPECT_TRUE(CheckScales({}).ok());
  for (const SeasonScales bad : {SeasonScales{.range_km = 0},
                                 {.residence_days = NAN},
                                 {.stopover_days = 30},
                                 {.journey_km = 10}}) {
    EXPECT_EQ(ReasonOf(CheckScales(bad)), "INVALID_SEASON_SCALES");
  }
}

TEST(SeasonsTest, ACorrectionMovesOneBoundaryAndItsNeighbour) {
  const std::vector<SeasonCorrection> corrections = {{kDeparture, OnDay(55.1)},
                                                     {kArrival, OnDay(70)}};
  const std::vector<Season> seasons = FindSeasons(Migrant().fixes, {}, corrections);
  ASSERT_EQ(seasons.size(), 5);
  EXPECT_EQ(seasons[0].end, OnDay(55.1));
  EXPECT_EQ(seasons[2].start, OnDay(70));
  for (const SeasonCorrection& correction : corrections) {
    EXPECT_EQ(FindCorrected(seasons, correction), &seasons[1]);
  }
  EXPECT_EQ(seasons[3].start, FindSeasons(Migrant().fixes)[3].start);
}

TEST(SeasonsTest, DaysAtHomeAfterAnEarlierDepartureAreNoStopover) {
  const std::vector<Fix> fixes = Migrant().fixes;
  EXPECT_EQ(FindSeasons(fixes, {}, {{kDeparture, OnDay(50)}})[1].stopovers,
            FindSeasons(fixes)[1].stopovers);
}

TEST(SeasonsTest, AShortJourneysPathIsNoShorterThanItsDistance) {
  const std::vector<Season> seasons = FindSeasons(Itinerary().Stay(60).Go(70, 0, 4).Stay(60).fixes);
  ASSERT_TRUE(seasons.at(1).is_journey());
  EXPECT_GE(seasons[1].path_km, seasons[1].distance_km());
}

TEST(SeasonsTest, AnArrivalEndsAJourneyThatWasUnderWay) {
  const Itinerary animal = Itinerary().Stay(60).Go(600, 0, 10).Stay(10);
  const std::vector<Season> seasons = FindSeasons(animal.fixes, {}, {{kArrival, OnDay(70)}});
  ASSERT_EQ(KindsOf(seasons), "residence unfinished residence");
  EXPECT_FALSE(seasons[1].open_end);
  EXPECT_TRUE(seasons[2].open_end);
}

TEST(SeasonsTest, ACorrectionThatFitsNoJourneyChangesNothing) {
  const std::vector<Fix> fixes = Migrant().Stay(200).fixes;
  for (const SeasonCorrection stray : {SeasonCorrection{kDeparture, OnDay(-1)},
                                       {kDeparture, OnDay(210)},
                                       {kArrival, OnDay(30)},
                                       {kArrival, OnDay(400)}}) {
    EXPECT_EQ(FindSeasons(fixes, {}, {stray}), FindSeasons(fixes));
  }
}

TEST(SeasonsTest, SeasonsTileAnyTrackWithAnyCorrections) {
  EXPECT_TRUE(FindSeasons({}).empty());
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): it must repeat.
  const auto draw = [&](int below) { return static_cast<int>(random() % below); };
  for (int trial = 0; trial < 500; ++trial) {
    Itinerary animal;
    for (int leg = draw(12); leg >= 0; --leg) {
      const int reach_km = 20 << draw(8);
      animal.Silence(draw(5) == 0 ? draw(150) : 0)
          .Go(draw(reach_km), draw(reach_km), 1 + draw(40))
          .Stay(draw(2) * draw(60));
    }
    std::vector<Fix>& fixes = animal.fixes;
    const int one_in = 1 << draw(8);
    fixes.erase(std::remove_if(fixes.begin() + 1, fixes.end(),
                               [&](const Fix&) { return draw(one_in) != 0; }),
                fixes.end());
    std::vector<SeasonCorrection> corrections(draw(6));
    for (auto& correction : corrections)
      correction = {draw(2) ? kDeparture : kArrival, OnDay(draw(500))};

    absl::Time reached = fixes.front().time;
    for (const Season& season : FindSeasons(fixes, {}, corrections)) {
      ASSERT_EQ(season.start, reached) << trial;
      ASSERT_TRUE(season.end > season.start || fixes.size() == 1) << trial;
      ASSERT_TRUE(geo::IsValid(season.origin) && geo::IsValid(season.destination)) << trial;
      for (const Stopover& stop : season.stopovers) {
        ASSERT_TRUE(reached <= stop.start && stop.start <= stop.end && stop.end <= season.end)
            << trial;
        reached = stop.end;
      }
      reached = season.end;
    }
    ASSERT_EQ(reached, fixes.back().time) << trial;
  }
}

}  // namespace
}  // namespace misa
