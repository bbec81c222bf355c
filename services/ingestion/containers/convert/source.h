// What the readers of all formats share.

#ifndef MISA_SERVICES_INGESTION_CONTAINERS_CONVERT_SOURCE_H_
#define MISA_SERVICES_INGESTION_CONTAINERS_CONVERT_SOURCE_H_

#include <array>
#include <charconv>
#include <cmath>
#include <concepts>
#include <string>
#include <string_view>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"

#include "common/base/status.h"
#include "common/base/text.h"
#include "services/ingestion/containers/kinds.h"
#include "services/ingestion/reading/file_error.h"
#include "services/ingestion/rows/text.h"

namespace misa::ingestion {

// A whole file. Both are borrowed.
struct SourceFile {
  std::string_view name;
  std::string_view bytes;
};

// The columns that readers make of what a format keeps outside its columns.
inline constexpr std::string_view kLongitudeColumn = "location-long";
inline constexpr std::string_view kLatitudeColumn = "location-lat";
inline constexpr std::string_view kTimeColumn = "timestamp";
inline constexpr std::string_view kTrackColumn = "track-name";

// `format` follows "the": "zip archive". `detail` is a library's own account, and may be empty.
inline absl::Status Damaged(std::string_view file, std::string_view format,
                            std::string_view detail = "") {
  const std::string shown = ToValidUtf8(absl::StripAsciiWhitespace(detail).substr(0, 200));
  return FileError({file}, absl::StrCat("the ", format, " is cut off or damaged",
                                        shown.empty() ? "" : absl::StrCat(" (", shown, ")"),
                                        ". Download or copy the file again."));
}

// The name of what a file holds.
inline std::string PartName(std::string_view file, std::string_view part) {
  return absl::StrCat(file.empty() ? kNamelessUpload : file, "/", part);
}

// The shortest text that reads back as the number, without the exponent that would spoil a tag's
// number or a Unix time. NaN is a missing value.
std::string CellOfNumber(std::floating_point auto number) {
  if (!std::isfinite(number)) return "";
  std::array<char, 32> digits;
  const auto [end, error] =
      std::to_chars(digits.begin(), digits.end(), number, std::chars_format::fixed);
  return error == std::errc() ? std::string(digits.data(), end) : FormatNumber(number);
}

}  // namespace misa::ingestion

#endif  // MISA_SERVICES_INGESTION_CONTAINERS_CONVERT_SOURCE_H_
