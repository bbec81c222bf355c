#include "services/story/checker/checker.h"

#include <string>
#include <string_view>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"

#include "services/story/checker/coordinates.h"
#include "services/story/checker/words.h"
#include "services/story/tools/cases.h"
#include "services/story/tools/planting.h"
#include "tests/support/scratch_database.h"

namespace misa::story {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using testing::Must;
using testing::Reason;

struct Tally {
  double share() const { return 1 - static_cast<double>(misjudged.size()) / count; }

  int count = 0;
  std::vector<std::string> misjudged;
};

Tally TallyOf(const v1::CheckerScore& score, bool of_true_ones) {
  Tally tally;
  for (const v1::CheckerScore::Row& row : score.rows()) {
    if ((row.label() == kTrueLabel) != of_true_ones) continue;
    tally.count += row.sentence_count();
    for (const v1::Sentence& sentence : row.misjudged()) tally.misjudged.push_back(sentence.text());
  }
  return tally;
}

void ExpectShares(std::string_view cases, double least_passed, double least_caught) {
  const v1::CheckerScore score = ScoreChecker("", Must(ParseCases(cases)));
  const Tally passed = TallyOf(score, /*of_true_ones=*/true);
  const Tally caught = TallyOf(score, /*of_true_ones=*/false);
  EXPECT_GE(passed.share(), least_passed) << ::testing::PrintToString(passed.misjudged);
  EXPECT_GE(caught.share(), least_caught) << ::testing::PrintToString(caught.misjudged);
}

v1::FactSheet Mirabell() { return Must(ParseCases(TuningCases())).front().sheet; }

std::vector<v1::Objection::Kind> KindsAgainst(std::string_view text, const std::string& fact_id) {
  v1::Sentence sentence;
  sentence.set_text(text);
  sentence.add_fact_ids(fact_id);
  std::vector<v1::Objection::Kind> kinds;
  std::ranges::transform(checker::Checker(Mirabell()).Check(sentence), std::back_inserter(kinds),
                         &v1::Objection::kind);
  return kinds;
}

TEST(Checker, CatchesEveryErrorThatItWasTunedOn) { ExpectShares(TuningCases(), 0.95, 1); }

TEST(Checker, KeepsItsFiguresOnHeldOutSentences) { ExpectShares(HeldOutCases(), 0.95, 0.96); }

TEST(Checker, PassesEachFactAndCatchesErrorsPlantedInIt) {
  // Planting needs typed amounts, which a sheet from the cases lacks.
  v1::FactSheet sheet = Mirabell();
  v1::Quantity& distance = *sheet.mutable_facts(2)->add_values()->mutable_quantity();
  distance.set_amount(3960);
  distance.set_unit("km");
  const std::vector<CaseSheet> planted = {PlantErrors(sheet, 1)};
  const v1::CheckerScore score = ScoreChecker("", planted);
  EXPECT_THAT(TallyOf(score, /*of_true_ones=*/true).misjudged, IsEmpty());
  const Tally caught = TallyOf(score, /*of_true_ones=*/false);
  EXPECT_GT(caught.count, 2 * sheet.facts_size());
  EXPECT_GE(caught.share(), 0.95) << ::testing::PrintToString(caught.misjudged);
}

TEST(Checker, SaysWhatKindOfFaultItFound) {
  using Kind = v1::Objection;
  EXPECT_THAT(KindsAgainst("It flew nearly 4,000 km.", "F3"), IsEmpty());
  EXPECT_THAT(KindsAgainst("It flew 5,000 km.", "F3"), ElementsAre(Kind::KIND_NUMBER));
  EXPECT_THAT(KindsAgainst("It flew 3,960 miles.", "F3"), ElementsAre(Kind::KIND_UNIT));
  EXPECT_THAT(KindsAgainst("It flew north.", "F3"), ElementsAre(Kind::KIND_DIRECTION));
  EXPECT_THAT(KindsAgainst("It left on 2 May.", "F2"), ElementsAre(Kind::KIND_DATE));
  EXPECT_THAT(KindsAgainst("It left Peru.", "F2"), ElementsAre(Kind::KIND_NAME));
  EXPECT_THAT(KindsAgainst("It left Mali.", "F10"), ElementsAre(Kind::KIND_SWAP));
  EXPECT_THAT(KindsAgainst("It is 640 km north.", "F15"), ElementsAre(Kind::KIND_FORECAST));
  EXPECT_THAT(KindsAgainst("It flew far.", "F99"), ElementsAre(Kind::KIND_CITATION));
}

TEST(Checker, RefusesWhatIsNoPlainSentence) {
  for (const std::string& text :
       {std::string(), std::string("It flew 3,960"), std::string("It <b>flew</b> far."),
        std::string("See https://example.org today."), std::string(1000, 'a') + "."}) {
    EXPECT_THAT(KindsAgainst(text, "F3"), ElementsAre(v1::Objection::KIND_FORM)) << text;
  }
}

TEST(Coordinates, AreFoundInTheirUsualForms) {
  EXPECT_EQ(checker::FindCoordinates("In the barn at 43.21671, -123.34172."),
            "43.21671, -123.34172");
  for (const char* text :
       {"(-33.918 18.423)", "43,21671 und 8,34172", "at 43.22, -123.34", "43.22°N", "43.22° 8.34°",
        "43.22 degrees north", "N43 13.002 W123 20.503", "Lat: 43.22", "43°13'00\"N", "43° 13.5′",
        "43 deg 13 min", "43 13 00 N"}) {
    EXPECT_NE(checker::FindCoordinates(text), "") << text;
  }
}

TEST(Coordinates, AreFoundWhateverSeparatesTheirParts) {
  for (const char* text :
       {"46.267 north, 123.400 west", "x=-123.400 y=46.267", "46.27, –123.40", "46.27/-123.40",
        "46.267n 123.400w", "latitude of 46.267 and longitude of -123.400", "46,267 -123,400",
        "46°16‘01“N", "46 16'01\"N 123 23'59\"W", "46:16:01N 123:23:59W", "46d16m01sN 123d23m59sW",
        "N46 16 01 W123 23 59", "N 46° 16 01 W 123° 23 59", "46°16.010 -123°23.980",
        "46 16 01, -123 23 59", "461601N 1232359W", "4616.010,N,12323.980,W"}) {
    EXPECT_NE(checker::FindCoordinates(text), "") << text;
  }
}

TEST(Coordinates, AreNotOtherNumbers) {
  for (const char* text :
       {"Chicks of 3.25, 3.40 and 3.55 kg", "It flew 3,960 km, then 1,200 km.", "On 22.08.2018",
        "31.5° at 12:30, 12° 5 days later", "north of 40°N", "doi:10.5441/001/1.78152p3q",
        "10.1098/rspb.2019.1234", "p = 0.0001", "3.25 Storks a nest", "3.25–3.40 kg",
        "3.250 kg in May and 3.410 kg in June", "0.812 (p = 0.003)", "0.812–0.903",
        "1,200/1,500 birds", "From 2018-08-22 12:30 to 2018-08-23 06:10",
        "Wind 10-15 SW at 12:30"}) {
    EXPECT_EQ(checker::FindCoordinates(text), "") << text;
  }
}

TEST(Coordinates, AreNotCutIntoSentences) {
  EXPECT_EQ(checker::FirstSentence("At Lat. 43.21671 it nests. Go."), "At Lat. 43.21671 it nests.");
  EXPECT_EQ(checker::FirstSentence("43.21671\n\n8.93172. Go."), "43.21671\n\n8.93172.");
  EXPECT_EQ(checker::FirstSentence("It nests. 43.21671, 8.93172 is where."), "It nests.");
}

TEST(Cases, ThatCiteAMissingFactAreRefused) {
  EXPECT_EQ(Reason(ParseCases("sheet Ada stork\nnumber F1 It flew 3 km.")), "CASE_MALFORMED");
}

}  // namespace
}  // namespace misa::story
