#include "services/story/briefing/news.h"

#include "tests/support/status.h"

namespace misa::story {
namespace {

using ::testing::IsEmpty;
using ::testing::SizeIs;

constexpr geo::LatLng kSummerRange{48, 9};
constexpr geo::LatLng kWinterRange{37, -6};

absl::Time AtDay(int day) { return absl::UnixEpoch() + day * absl::Hours(24); }

// An animal arrived on day 57, was last seen on day 60, and by its forecast leaves at once.
Morning MorningOfDay(int day, int days_between_fixes) {
  Dossier dossier;
  for (int seen = 0; seen <= 60; seen += days_between_fixes) {
    dossier.recent_fixes.push_back({AtDay(seen), seen < 57 ? kSummerRange : kWinterRange});
  }
  dossier.animal.set_id("a");
  dossier.animal.set_fix_count(std::ssize(dossier.recent_fixes));
  dossier.seasons.resize(2);
  dossier.seasons[0].kind = SeasonKind::kMigration;
  dossier.seasons[0].start = AtDay(50);
  dossier.seasons[0].end = AtDay(57);
  dossier.seasons[1].kind = SeasonKind::kResidence;
  return {
      .time = AtDay(day), .dossiers = {dossier}, .paths = {{"a", {DailyPath(14, kSummerRange)}}}};
}

TEST(BriefingNewsTest, AnAnimalThatMayBeDeadNeitherArrivesNorIsAboutToLeave) {
  for (const auto kind : {v1::Anomaly::KIND_STATIONARY, v1::Anomaly::KIND_MORTALITY_SIGNAL}) {
    Morning morning = MorningOfDay(60, 1);
    v1::Alert& alert = morning.dossiers[0].open_alerts.emplace_back();
    alert.mutable_anomaly()->set_kind(kind);
    const v1::Briefing doubtful = WriteBriefing(morning, nullptr);
    EXPECT_EQ(doubtful.summary(), "1 alert");

    alert.mutable_review()->set_decision(v1::Review::DECISION_DISMISSED);
    EXPECT_EQ(WriteBriefing(morning, nullptr).summary(), "1 arrived, 1 may leave");
  }
}

TEST(BriefingNewsTest, NoOutlookEndsBeforeTheMorning) {
  EXPECT_THAT(WriteBriefing(MorningOfDay(66, 10), nullptr).outlooks(), SizeIs(1));
  const v1::Briefing later = WriteBriefing(MorningOfDay(68, 10), nullptr);
  EXPECT_THAT(later.silent_tags(), IsEmpty());
  EXPECT_THAT(later.outlooks(), IsEmpty());
}

}  // namespace
}  // namespace misa::story
