#include "services/ingestion/containers/convert/sheet_values.h"

#include <cmath>
#include <cstdint>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/time/time.h"

#include "services/ingestion/containers/convert/source.h"

namespace misa::ingestion {
namespace {

constexpr int64_t kDayMs = 86'400'000;
constexpr int64_t kDaysFrom1900To1970 = 25'569;
constexpr int64_t kDaysFrom1904To1970 = 24'107;
// Below are durations, such as 36:00 hours, and above is the year 10000.
constexpr double kFirstDateDay = 367;
constexpr double kLastDateDay = 2'957'000;

}  // namespace

NumberStyle StyleOfBuiltInFormat(int id) {
  const auto within = [id](int first, int last) { return id >= first && id <= last; };
  if (within(18, 22) || within(32, 35) || within(45, 47)) return NumberStyle::kTime;
  return within(14, 17) || within(27, 36) || within(50, 58) ? NumberStyle::kDate
                                                            : NumberStyle::kPlain;
}

NumberStyle StyleOfFormat(std::string_view code) {
  NumberStyle style = NumberStyle::kPlain;
  for (size_t at = 0; at < code.size(); ++at) {
    const char letter = absl::ascii_tolower(code[at]);
    if (letter == '"' || letter == '[') {  // Literal text, a colour or a language.
      at = code.find(letter == '"' ? '"' : ']', at + 1);
      if (at == std::string_view::npos) break;
    } else if (letter == '\\' || letter == '_' || letter == '*') {
      ++at;
    } else if (letter == 'h' || letter == 's' || letter == ':') {
      return NumberStyle::kTime;
    } else if (letter == 'y' || letter == 'm' || letter == 'd') {
      style = NumberStyle::kDate;
    }
  }
  return style;
}

std::string CellOfStoredNumber(std::string_view stored, NumberStyle style, bool from_1904) {
  const bool is_whole = stored.find_first_not_of("-0123456789") == std::string_view::npos;
  double days = 0;
  if ((is_whole && style == NumberStyle::kPlain) || !absl::SimpleAtod(stored, &days)) {
    return std::string(stored);
  }
  const bool is_clock = days >= 0 && days < 1;
  const bool is_date = days >= kFirstDateDay && days <= kLastDateDay;
  if (style == NumberStyle::kPlain || (!is_clock && !is_date)) return CellOfNumber(days);
  const int64_t ms = std::llround(days * kDayMs);
  std::string_view format = is_clock ? "%H:%M:%E*S" : "%Y-%m-%d %H:%M:%E*S";
  if (is_date && style == NumberStyle::kDate && ms % kDayMs == 0) format = "%Y-%m-%d";
  const int64_t origin_ms = (from_1904 ? kDaysFrom1904To1970 : kDaysFrom1900To1970) * kDayMs;
  return absl::FormatTime(format, absl::FromUnixMillis(ms - origin_ms), absl::UTCTimeZone());
}

std::string UnescapeCell(std::string_view text) {
  constexpr size_t kEscapeSize = 7;
  std::string plain;
  for (size_t at = text.find("_x00"); at != std::string_view::npos; at = text.find("_x00")) {
    uint32_t code = 0;
    const bool is_escape = at + kEscapeSize <= text.size() && text[at + kEscapeSize - 1] == '_' &&
                           absl::SimpleHexAtoi(text.substr(at + 2, 4), &code) && code > 0 &&
                           code < 0x80;
    plain.append(text.substr(0, at)).push_back(is_escape ? static_cast<char>(code) : '_');
    text.remove_prefix(at + (is_escape ? kEscapeSize : 1));
  }
  return plain.append(text);
}

}  // namespace misa::ingestion
