// Names, and users' text in messages and exports.

#ifndef MISA_SERVICES_INGESTION_ROWS_TEXT_H_
#define MISA_SERVICES_INGESTION_ROWS_TEXT_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "common/base/status.h"

namespace misa::ingestion {

// For the names of studies, animals, tags, deployments, taxa and columns.
inline constexpr size_t kMaxNameBytes = 500;

// Fails with INVALID_NAME unless `name` is 1 to kMaxNameBytes of UTF-8, with no NUL and no space at
// either end. `what` starts the message: "A study's name".
absl::Status CheckName(std::string_view name, std::string_view what);

// Any bytes as a short piece of valid UTF-8 in quotes, for a message.
std::string Quoted(std::string_view text);

// "2024-05-31 13:29:31.998", as Movebank writes times.
std::string FormatTime(int64_t time_ms);

// A spreadsheet runs a cell that starts with one of "=+-@" as a formula, unless an apostrophe comes
// first. Export adds one where NeedsFormulaGuard() says so, and import takes it off again.
bool NeedsFormulaGuard(std::string_view text);
inline std::string_view WithoutFormulaGuard(std::string_view text) {
  return text.starts_with('\'') && NeedsFormulaGuard(text.substr(1)) ? text.substr(1) : text;
}

}  // namespace misa::ingestion

#endif  // MISA_SERVICES_INGESTION_ROWS_TEXT_H_
