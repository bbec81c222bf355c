#include "tests/services/ingestion/read_tables.h"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

#include "services/ingestion/rows/text.h"

namespace misa::ingestion {

absl::StatusOr<Tables> MakeTables(const ReadingOptions& options) {
  return Tables::Create(std::filesystem::temp_directory_path(), options,
                        absl::FromCivil(absl::CivilYear(2026), absl::UTCTimeZone()));
}

absl::StatusOr<TablesRead> FinishTables(Tables tables) {
  ABSL_ASSIGN_OR_RETURN(Contents contents, std::move(tables).Finish());
  TablesRead read{.report = absl::StrJoin(contents.warnings, " ")};
  for (const TableReport& table : contents.tables) {
    absl::StrAppend(&read.report, " (", table.layout, ") ",
                    absl::StrJoin(table.columns, " ", absl::PairFormatter("=")), " ",
                    absl::StrJoin(table.assumptions, " "));
  }
  std::vector<std::string> animals;
  animals.reserve(contents.animals.size());
  for (const auto& [animal, tracked] : contents.animals) animals.push_back(animal);
  std::ranges::sort(animals);
  const auto rounded = [](double degrees) {
    return FormatNumber(std::round(degrees * 1e5) / 1e5 + 0.0);
  };
  for (const std::string& animal : animals) {
    ABSL_ASSIGN_OR_RETURN(Spool::Cursor cursor, contents.spool.Read({animal}));
    for (Arrival arrival;;) {
      ABSL_ASSIGN_OR_RETURN(const bool found, cursor.Next(arrival));
      if (!found) break;
      const Row& row = arrival.row;
      read.rows.push_back(absl::StrCat(animal, " ", FormatTime(row.time_ms), " ",
                                       rounded(row.place.latitude), " ",
                                       rounded(row.place.longitude)));
      if (row.file_mark == Mark::kHidden) read.rows.back() += " hidden";
      read.errors_m.push_back(row.error_m);
    }
  }
  return read;
}

absl::StatusOr<TablesRead> ReadText(std::string_view text, const ReadingOptions& options,
                                    size_t piece_bytes) {
  ABSL_ASSIGN_OR_RETURN(Tables tables, MakeTables(options));
  tables.StartText({.file = "folder/Anna.csv.gz"});
  for (size_t start = 0; start < text.size(); start += piece_bytes) {
    ABSL_RETURN_IF_ERROR(tables.AddText(text.substr(start, piece_bytes)));
  }
  ABSL_RETURN_IF_ERROR(tables.EndTable());
  return FinishTables(std::move(tables));
}

std::string Outcome(std::string_view text, const ReadingOptions& options) {
  const absl::StatusOr<TablesRead> read = ReadText(text, options);
  return read.ok() ? absl::StrJoin(read->rows, "\n")
                   : absl::StrCat(ReasonOf(read.status()), ": ", read.status().message());
}

}  // namespace misa::ingestion
