#include "services/story/briefing/page.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"

#include "common/base/text.h"
#include "tests/support/status.h"

namespace misa::story {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

TEST(BriefingPageTest, TheWorstMorningFitsOnePageAndGivesAlertsTheMostRoom) {
  std::string words;
  while (words.size() < 600) words += "<é>\nword ";
  v1::Briefing briefing;
  briefing.set_study(words);
  briefing.set_summary("much");
  for (int i = 0; i < 3; ++i) briefing.add_warnings(words);
  for (auto* items :
       {briefing.mutable_alerts(), briefing.mutable_departures(), briefing.mutable_arrivals(),
        briefing.mutable_outlooks(), briefing.mutable_silent_tags()}) {
    for (int i = 0; i < 200; ++i) {
      v1::BriefingItem& item = *items->Add();
      item.set_animal(absl::StrCat(i, words));
      item.set_text(words);
    }
  }
  const std::string text = BriefingText(briefing);
  EXPECT_LE(std::ranges::count(text, '\n'), kPageLineCount);
  EXPECT_EQ(ToValidUtf8(text), text);
  for (const std::string_view line : absl::StrSplit(text, '\n')) {
    EXPECT_LE(line.size() - std::ranges::count(line, '\xC3'), kPageColumnCount) << line;
  }
  EXPECT_LT(text.find("And 197 more"), text.find("Left in"));
  EXPECT_THAT(text, HasSubstr("And 199 more"));
  EXPECT_THAT(BriefingHtml(briefing), Not(HasSubstr("<é>")));
}

TEST(BriefingPageTest, AMovebankIdIsShownWhole) {
  v1::Briefing briefing;
  briefing.set_summary("1 alert");
  briefing.add_alerts()->set_animal("Wendelina + / DER A1N95 (eobs 6581)");
  for (const std::string& page : {BriefingText(briefing), BriefingHtml(briefing)}) {
    EXPECT_THAT(page, HasSubstr(briefing.alerts(0).animal()));
  }
}

}  // namespace
}  // namespace misa::story
