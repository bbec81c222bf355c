// A briefing for people. Pure functions, in which users' text stays text.

#ifndef MISA_SERVICES_STORY_BRIEFING_PAGE_H_
#define MISA_SERVICES_STORY_BRIEFING_PAGE_H_

#include <string>

#include "misa/v1/briefing.pb.h"

namespace misa::story {

// One printed page. Long lists are cut to fit it, and say whom they leave out.
inline constexpr int kPageLineCount = 60;
inline constexpr int kPageColumnCount = 100;

// One line, such as "storks: 1 alert, 2 left".
std::string BriefingHeadline(const v1::Briefing& briefing);

// Both show the same items.
std::string BriefingText(const v1::Briefing& briefing);
std::string BriefingHtml(const v1::Briefing& briefing);

}  // namespace misa::story

#endif  // MISA_SERVICES_STORY_BRIEFING_PAGE_H_
