#include "services/ingestion/reading/values.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

namespace misa::ingestion {
namespace {

constexpr size_t kMaxNumberBytes = 64;  // Of one that is not written plainly.

std::optional<double> ParsePlainNumber(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(number)) {
    return std::nullopt;
  }
  return number;
}

// Word processors and spreadsheets put these in place of a minus, a space and an apostrophe.
std::string WithAsciiSigns(std::string_view text) {
  return absl::StrReplaceAll(
      text, {{"−", "-"}, {"–", "-"}, {"\u00a0", " "}, {"\u202f", " "}, {"’", "'"}});
}

// The whole part of a number without its marks, if they part it into thousands.
std::optional<std::string> Ungrouped(std::string_view whole, std::string_view marks) {
  std::string plain;
  if (whole.starts_with('-') || whole.starts_with('+')) plain = whole.front();
  whole.remove_prefix(plain.size());
  if (whole.size() % 4 == 0 || whole.starts_with('0')) return std::nullopt;
  for (size_t i = 0; i < whole.size(); ++i) {
    const bool is_mark = (whole.size() - i) % 4 == 0;
    if (is_mark ? !absl::StrContains(marks, whole[i]) : !absl::ascii_isdigit(whole[i])) {
      return std::nullopt;
    }
    if (!is_mark) plain += whole[i];
  }
  return plain;
}

// Such as "47 30 15.5". Only the last part may have a fraction.
std::optional<double> ParseSexagesimal(std::string_view text) {
  const std::vector<std::string_view> parts = absl::StrSplit(text, ' ', absl::SkipEmpty());
  if (parts.empty() || parts.size() > 3) return std::nullopt;
  double degrees = 0;
  for (size_t i = 0; i < parts.size(); ++i) {
    const std::optional<double> part = ParsePlainNumber(parts[i]);
    if (!part || !absl::ascii_isdigit(parts[i].front())) return std::nullopt;
    if (i > 0 && *part > 60) return std::nullopt;
    if (i + 1 < parts.size() && *part != std::floor(*part)) return std::nullopt;
    degrees += *part / std::pow(60, i);
  }
  return degrees;
}

}  // namespace

std::string_view TrimUnusualEnds(std::string_view text) {
  for (size_t size = 0; size != text.size();) {
    size = text.size();
    text = absl::StripAsciiWhitespace(text);
    for (const std::string_view space : {"\u00a0", "\u200b", "\u3000", "\ufeff"}) {
      text = absl::StripSuffix(absl::StripPrefix(text, space), space);
    }
  }
  return text;
}

bool IsAnyOf(std::string_view text, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words, [&](std::string_view word) {
    return text.size() == word.size() && absl::EqualsIgnoreCase(text, word);
  });
}

bool IsMissing(std::string_view text) {
  return text.empty() ||
         IsAnyOf(text, {"NA", "NaN", "NaT", "N/A", "#N/A", "<NA>", "NULL", "None", "\\N", "-", "--",
                        "–", "—", ".", "?", "no fix", "batt drain", "low voltage"});
}

std::optional<double> ParseNumber(std::string_view text) {
  if (const std::optional<double> number = ParsePlainNumber(text)) return number;
  if (text.empty() || text.size() > kMaxNumberBytes) return std::nullopt;
  std::string ascii = WithAsciiSigns(text);
  const size_t point = std::min(ascii.find('.'), ascii.size());
  if (const std::optional<std::string> whole = Ungrouped(ascii.substr(0, point), ", '")) {
    return ParsePlainNumber(ascii.replace(0, point, *whole));
  }
  return ParsePlainNumber(WithDecimalPoint(ascii).value_or(ascii));
}

std::optional<std::string> WithDecimalPoint(std::string_view text) {
  if (text.size() > kMaxNumberBytes || !absl::StrContains(text, ',')) return std::nullopt;
  std::string number = WithAsciiSigns(text);
  const size_t comma = number.find(',');
  number[comma] = '.';
  if (const std::optional<std::string> whole = Ungrouped(number.substr(0, comma), ". '")) {
    number.replace(0, comma, *whole);
  }
  if (number.ends_with('.') || !ParsePlainNumber(number)) return std::nullopt;
  return number;
}

std::optional<std::string> WithoutGroupingPoints(std::string_view text) {
  if (text.size() > kMaxNumberBytes || !absl::StrContains(text, '.')) return std::nullopt;
  return Ungrouped(text, ".");
}

std::optional<double> ParseCoordinate(std::string_view text, Axis axis) {
  if (const std::optional<double> number = ParseNumber(text)) return number;
  if (text.empty() || text.size() > kMaxNumberBytes) return std::nullopt;
  const std::string spaced = absl::StrReplaceAll(WithAsciiSigns(text), {{"°", " "},
                                                                        {"º", " "},
                                                                        {"'", " "},
                                                                        {"′", " "},
                                                                        {"\"", " "},
                                                                        {"″", " "},
                                                                        {"”", " "},
                                                                        {":", " "},
                                                                        {",", "."}});
  std::string_view rest = absl::StripAsciiWhitespace(spaced);
  const auto take = [&](std::string_view letter) {
    return absl::ConsumePrefix(&rest, letter) || absl::ConsumeSuffix(&rest, letter);
  };
  // One sign at most: "-47 S" could mean either.
  const bool is_latitude = axis == Axis::kLatitude;
  const bool negative = !take(is_latitude ? "N" : "E") &&
                        (take(is_latitude ? "S" : "W") || absl::ConsumePrefix(&rest, "-"));
  const std::optional<double> degrees = ParseSexagesimal(rest);
  if (!degrees) return std::nullopt;
  return negative ? -*degrees : *degrees;
}

std::optional<bool> ParseTruth(std::string_view text) {
  if (IsAnyOf(text, {"true", "t", "yes", "y", "1", "1.0", "wahr", "vrai", "verdadero", "waar"})) {
    return true;
  }
  if (IsAnyOf(text, {"false", "f", "no", "n", "0", "0.0", "falsch", "faux", "falso", "onwaar"})) {
    return false;
  }
  return std::nullopt;
}

}  // namespace misa::ingestion
