// Dates as people write them in notes and tables.

#ifndef MISA_SERVICES_STORY_EVENTS_PERIODS_H_
#define MISA_SERVICES_STORY_EVENTS_PERIODS_H_

#include <optional>
#include <string>
#include <string_view>

#include "absl/time/time.h"
#include "absl/types/span.h"

namespace misa::story {

// The first and last moments of a year, a month or a day, or one moment twice.
struct Period {
  absl::Time start;
  absl::Time end;
};

// What a file means by 01/02/2012.
enum class DayOrder { kUnknown, kDayFirst, kMonthFirst };

// By those of `texts` that start with a date such as 27/08/2018. Unknown unless they all agree.
DayOrder FindDayOrder(absl::Span<const std::string_view> texts);

// Empty for what is no date, and for 01/02/2012 in an unknown order. 01.02.2012 is in February. A
// time with no zone is UTC.
std::optional<Period> ParsePeriod(std::string_view text, DayOrder order = DayOrder::kUnknown);

// The day or the named month with which `text` starts, such as "Monday, 3rd September 2012", or
// else nothing. ParsePeriod() may yet refuse it.
std::string_view LeadingDate(std::string_view text);

// The sentences for a date that ParsePeriod() refused.
std::string ExplainUnreadDate(std::string_view text);

}  // namespace misa::story

#endif  // MISA_SERVICES_STORY_EVENTS_PERIODS_H_
