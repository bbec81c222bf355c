#include "services/story/facts/phrase.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"

#include "common/console/format.h"
#include "common/geo/compass.h"

namespace misa::story {
namespace {

Phrase WithRole(Phrase phrase, v1::FactValue::Role role) {
  for (v1::FactValue& value : phrase.values) {
    if (!value.has_direction()) value.set_role(role);
  }
  return phrase;
}

Phrase DatePhrase(absl::Time time, std::string_view spoken, std::string_view exact) {
  const std::string text = absl::FormatTime(spoken, time, absl::UTCTimeZone());
  Phrase phrase(std::string(absl::StripLeadingAsciiWhitespace(text)));
  phrase.values.emplace_back().set_date(absl::FormatTime(exact, time, absl::UTCTimeZone()));
  return phrase;
}

}  // namespace

Phrase operator+(Phrase left, const Phrase& right) {
  left.text += right.text;
  left.values.insert(left.values.end(), right.values.begin(), right.values.end());
  return left;
}

Phrase AsStart(Phrase phrase) { return WithRole(std::move(phrase), v1::FactValue::ROLE_START); }
Phrase AsEnd(Phrase phrase) { return WithRole(std::move(phrase), v1::FactValue::ROLE_END); }
Phrase AsVia(Phrase phrase) { return WithRole(std::move(phrase), v1::FactValue::ROLE_VIA); }

Phrase IfAny(const char* lead, const Phrase& phrase) {
  return phrase.empty() ? Phrase() : lead + phrase;
}

Phrase ListOf(std::span<const Phrase> items) {
  Phrase list;
  for (size_t i = 0; i < items.size(); ++i) {
    if (i > 0) list.text += i + 1 == items.size() ? " and " : ", ";
    list = std::move(list) + items[i];
  }
  return list;
}

Phrase DayOf(absl::Time time) { return DatePhrase(time, "%e %B %Y", "%Y-%m-%d"); }
Phrase MonthOf(absl::Time time) { return DatePhrase(time, "%B %Y", "%Y-%m"); }
Phrase YearOf(absl::Time time) { return DatePhrase(time, "%Y", "%Y"); }

Phrase Amount(int64_t amount, std::string_view unit) {
  std::string_view word = unit;
  if (amount == 1 && word.ends_with('s')) word.remove_suffix(1);
  Phrase phrase(absl::StrCat(console::Count(amount), unit == "%" ? "" : " ", word));
  v1::Quantity& quantity = *phrase.values.emplace_back().mutable_quantity();
  quantity.set_amount(static_cast<double>(amount));
  quantity.set_unit(unit);
  return phrase;
}

Phrase Lasting(absl::Duration duration) {
  constexpr double kYearDays = 365.25;
  const double hours = absl::ToDoubleHours(duration);
  if (hours < 48) return Amount(std::max<int64_t>(1, std::llround(hours)), "hours");
  if (hours < 1.5 * kYearDays * 24) return Amount(std::llround(hours / 24), "days");
  return "about " + Amount(std::llround(hours / 24 / kYearDays), "years");
}

Phrase Heading(geo::LatLng from, geo::LatLng to) {
  return DirectionValue(geo::CompassPoint(from, to));
}

Phrase DirectionValue(std::string_view compass_point) {
  Phrase phrase{std::string(compass_point)};
  phrase.values.emplace_back().set_direction(compass_point);
  return phrase;
}

Phrase NameValue(std::string_view name) {
  Phrase phrase{std::string(name)};
  phrase.values.emplace_back().set_name(name);
  return phrase;
}

Phrase PlaceValue(std::string_view name, std::string text) {
  Phrase phrase(std::move(text));
  phrase.values.emplace_back().set_place(name);
  return phrase;
}

int64_t RoundToDigits(double value, int digit_count) {
  if (value < 1) return std::llround(value);
  const double step = std::pow(10, std::max(0.0, std::floor(std::log10(value)) + 1 - digit_count));
  return std::llround(std::round(value / step) * step);
}

}  // namespace misa::story
