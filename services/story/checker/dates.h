// Dates as people write them.

#ifndef MISA_SERVICES_STORY_CHECKER_DATES_H_
#define MISA_SERVICES_STORY_CHECKER_DATES_H_

#include <cstddef>
#include <optional>
#include <span>

#include "services/story/checker/words.h"

namespace misa::story::checker {

// A part that was not given is 0.
struct Date {
  int year = 0;
  int month = 0;
  int first_day = 0;  // The two differ for "early August".
  int last_day = 0;

  bool operator==(const Date&) const = default;
};

// Reads "21 August 2018", "Aug. 21st", "late May", "2018", "2018-08-21" or the "3" of "3 to 15
// September" at `position`, and moves past it.
std::optional<Date> ReadDate(std::span<const Word> words, size_t& position);

// Whether `actual` has, and agrees with, every part that `said` has.
bool IsFair(const Date& said, const Date& actual);

}  // namespace misa::story::checker

#endif  // MISA_SERVICES_STORY_CHECKER_DATES_H_
