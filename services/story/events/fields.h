// The named values of a table's row, or of Markdown's front matter.

#ifndef MISA_SERVICES_STORY_EVENTS_FIELDS_H_
#define MISA_SERVICES_STORY_EVENTS_FIELDS_H_

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "absl/time/time.h"

#include "common/base/status.h"
#include "misa/v1/events.pb.h"

namespace misa::story {

enum class EventField {
  kTitle,
  kKind,
  kText,
  kPlace,  // "LATITUDE,LONGITUDE[,RADIUS_KM]", or a name.
  kLatitude,
  kLongitude,
  kRadius,
  kDate,  // Both ends of the period.
  kStart,
  kEnd,
  kKnown,
  kAnimal,
  kSource,
};

using EventFields = std::map<EventField, std::string>;

// Ignores case, spaces and punctuation, so "Start date" and "start_date" are the same.
std::optional<EventField> FindEventField(std::string_view name);

// Only what the fields state. Errors name no line.
absl::StatusOr<v1::EventContext> ReadContext(const EventFields& fields);

// The first and last moments of a year, a month or a day, or one moment twice.
struct Period {
  absl::Time start;
  absl::Time end;
};

// Reads dates that put the year first or name the month. It never guesses the order of day and
// month.
std::optional<Period> ParsePeriod(std::string_view text);

// Gives `context` the parts of `others` that it lacks. A period counts as one part.
void FillIn(const v1::EventContext& others, v1::EventContext& context);

// Refuses a place that is not on Earth, and a period that ends before it starts.
absl::Status CheckContext(const v1::EventContext& context);

}  // namespace misa::story

#endif  // MISA_SERVICES_STORY_EVENTS_FIELDS_H_
