// Reads the text of cells, without spaces around it, as values.

#ifndef MISA_SERVICES_INGESTION_READING_VALUES_H_
#define MISA_SERVICES_INGESTION_READING_VALUES_H_

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

namespace misa::ingestion {

// What Trimmed() does for the few cells that need it.
std::string_view TrimUnusualEnds(std::string_view text);

// Without spaces at either end, no-break spaces and byte-order marks included.
inline std::string_view Trimmed(std::string_view text) {
  const auto is_plain = [](char c) { return c > ' ' && c <= '~'; };
  const bool is_usual = text.empty() || (is_plain(text.front()) && is_plain(text.back()));
  return is_usual ? text : TrimUnusualEnds(text);
}

// Whatever their case.
bool IsAnyOf(std::string_view text, std::initializer_list<std::string_view> words);

// Blank, or a word for a missing value such as NaN.
bool IsMissing(std::string_view text);

// A finite decimal number. Its thousands may be grouped. A comma is its decimal mark wherever it
// cannot be grouping them, so "1,5" is 1.5 and "1,500" is 1500.
std::optional<double> ParseNumber(std::string_view text);

// A number that is written with a decimal comma, such as "-1.234,5", as it would be with a point.
std::optional<std::string> WithDecimalPoint(std::string_view text);

// A whole number such as "1.500", as it would be with no points between its thousands.
std::optional<std::string> WithoutGroupingPoints(std::string_view text);

enum class Axis { kLatitude, kLongitude };

// A number, or degrees with minutes and seconds, either of which may have a letter of the axis's
// hemispheres: -47.5, 47.5°S or S 47°30'00". Its range is not checked.
std::optional<double> ParseCoordinate(std::string_view text, Axis axis);

std::optional<bool> ParseTruth(std::string_view text);

}  // namespace misa::ingestion

#endif  // MISA_SERVICES_INGESTION_READING_VALUES_H_
