// Words that carry the values in them, so that a fact's text and its values cannot disagree.

#ifndef MISA_SERVICES_STORY_FACTS_PHRASE_H_
#define MISA_SERVICES_STORY_FACTS_PHRASE_H_

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/time/time.h"

#include "common/geo/sphere.h"
#include "misa/v1/facts.pb.h"

namespace misa::story {

struct Phrase {
  Phrase() = default;
  // NOLINTBEGIN(google-explicit-constructor): plain words are phrases.
  Phrase(const char* words) : text(words) {}
  Phrase(std::string words) : text(std::move(words)) {}
  // NOLINTEND(google-explicit-constructor)

  bool empty() const { return text.empty(); }

  std::string text;
  std::vector<v1::FactValue> values;
};

Phrase operator+(Phrase left, const Phrase& right);

// The same words, with every value in that role.
Phrase AsStart(Phrase phrase);
Phrase AsEnd(Phrase phrase);
Phrase AsVia(Phrase phrase);

// `lead` and the phrase, or nothing if the phrase is empty.
Phrase IfAny(const char* lead, const Phrase& phrase);

Phrase ListOf(std::span<const Phrase> items);  // "A, B and C".

Phrase DayOf(absl::Time time);    // "21 August 2018", in UTC.
Phrase MonthOf(absl::Time time);  // "August 2018".
Phrase YearOf(absl::Time time);   // "2018".

// "1 stopover", "3,960 km", "80%". `unit` is a plural that ends in "s", or a symbol.
Phrase Amount(int64_t amount, std::string_view unit);

// In hours under two days, in days under a year and a half, and otherwise in years.
Phrase Lasting(absl::Duration duration);

Phrase Heading(geo::LatLng from, geo::LatLng to);  // "south-west".
Phrase DirectionValue(std::string_view compass_point);
Phrase NameValue(std::string_view name);
Phrase PlaceValue(std::string_view name, std::string text);  // `text` may add an article.

// `value` to so many significant digits, and to no less than a whole number.
int64_t RoundToDigits(double value, int digit_count);

}  // namespace misa::story

#endif  // MISA_SERVICES_STORY_FACTS_PHRASE_H_
