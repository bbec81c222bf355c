// Writes CSV that is safe to open in a spreadsheet.

#ifndef MISA_COMMON_BASE_CSV_H_
#define MISA_COMMON_BASE_CSV_H_

#include <string>
#include <string_view>

#include "absl/types/span.h"

namespace misa {

// A spreadsheet runs a cell that starts with one of "=+-@" as a formula, unless an apostrophe comes
// first. Export adds one where NeedsFormulaGuard() says so, and import takes it off again.
bool NeedsFormulaGuard(std::string_view text);
inline std::string_view WithoutFormulaGuard(std::string_view text) {
  return text.starts_with('\'') && NeedsFormulaGuard(text.substr(1)) ? text.substr(1) : text;
}

// Appends a cell that reads back as `text`, in MISA and in a spreadsheet.
void AppendCsvCell(std::string_view text, std::string& csv);

// Such cells, with commas between them and a line end.
std::string CsvLine(absl::Span<const std::string> cells);

}  // namespace misa

#endif  // MISA_COMMON_BASE_CSV_H_
