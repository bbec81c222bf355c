#include "common/base/csv.h"

#include <algorithm>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"

namespace misa {

bool NeedsFormulaGuard(std::string_view text) {
  // Text that already looks guarded gets another apostrophe, so that import can undo it.
  const size_t start = text.find_first_not_of('\'');
  if (start == std::string_view::npos || !absl::StrContains("=+-@\t\r", text[start])) return false;
  double number = 0;
  return !absl::SimpleAtod(text.substr(start), &number);
}

void AppendCsvCell(std::string_view text, std::string& csv) {
  const std::string_view guard = NeedsFormulaGuard(text) ? "'" : "";
  const auto is_special = [](char c) { return c == ',' || c == '"' || c == '\r' || c == '\n'; };
  if (text == "NA" || std::ranges::any_of(text, is_special)) {
    absl::StrAppend(&csv, "\"", guard, absl::StrReplaceAll(text, {{"\"", "\"\""}}), "\"");
  } else {
    csv.append(guard).append(text);
  }
}

std::string CsvLine(absl::Span<const std::string> cells) {
  const auto append = [](std::string* csv, std::string_view text) { AppendCsvCell(text, *csv); };
  return absl::StrJoin(cells, ",", append) + "\n";
}

}  // namespace misa
