#include "common/base/times.h"

#include "absl/strings/str_cat.h"

namespace misa {

absl::StatusOr<absl::Time> ParseTime(std::string_view text, Edge edge, std::string_view name) {
  absl::Time time;
  const auto matches = [&](std::string_view pattern) {
    // Abseil would also take "infinite-future", and the 1 of "1-02-03" as a year.
    return text.find('-') == 4 && absl::ParseTime(pattern, text, &time, nullptr);
  };
  if (matches("%Y-%m-%d")) {
    return edge == Edge::kStart ? time : time + absl::Hours(24) - absl::Milliseconds(1);
  }
  for (const std::string_view date : {"%Y-%m-%d%ET", "%Y-%m-%d "}) {
    for (const std::string_view clock : {"%H:%M:%E*S%Ez", "%H:%M:%E*S", "%H:%M%Ez", "%H:%M"}) {
      if (matches(absl::StrCat(date, clock))) return time;
    }
  }
  return InvalidArgument("INVALID_TIME",
                         absl::StrCat(name, " is \"", text,
                                      "\", but must be like 2024-09-01 or 2024-09-01T12:00:00Z."));
}

std::optional<absl::TimeZone> FindTimeZone(std::string_view name) {
  // The library would take a path as well, and open it.
  const bool is_name = !name.empty() && name.find_first_of(".:") == std::string_view::npos &&
                       !name.starts_with('/') && name != "localtime";
  absl::TimeZone zone;
  return is_name && absl::LoadTimeZone(name, &zone) ? std::optional(zone) : std::nullopt;
}

}  // namespace misa
