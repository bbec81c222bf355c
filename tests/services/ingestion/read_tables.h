// Reads tables with no service or database, for tests of what their rows mean.

#ifndef MISA_TESTS_SERVICES_INGESTION_READ_TABLES_H_
#define MISA_TESTS_SERVICES_INGESTION_READ_TABLES_H_

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/status.h"
#include "services/ingestion/reading/tables.h"

namespace misa::ingestion {

struct TablesRead {
  // Such as "Anna 2020-01-31 10:00:00.000 47.5 8.25", by animal and time. A place has five decimals
  // at most, and " hidden" follows if the file hides it.
  std::vector<std::string> rows;
  std::vector<float> errors_m;
  std::string report;  // The layouts, columns, assumptions and warnings.
};

inline constexpr std::string_view kOneFix = "Anna 2020-01-31 14:05:00.000 47.5 -8.25";

// As of the start of 2026.
absl::StatusOr<Tables> MakeTables(const ReadingOptions& options = {});
absl::StatusOr<TablesRead> FinishTables(Tables tables);

// Reads the text as the file "folder/Anna.csv.gz".
absl::StatusOr<TablesRead> ReadText(std::string_view text, const ReadingOptions& options = {},
                                    size_t piece_bytes = 1 << 20);

// The rows on lines of their own, or else the reason and the message.
std::string Outcome(std::string_view text, const ReadingOptions& options = {});

}  // namespace misa::ingestion

#endif  // MISA_TESTS_SERVICES_INGESTION_READ_TABLES_H_
