#ifndef MISA_SERVICES_INGESTION_READING_TABLE_BODY_H_
#define MISA_SERVICES_INGESTION_READING_TABLE_BODY_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/status.h"
#include "services/ingestion/reading/contents.h"
#include "services/ingestion/reading/notation.h"
#include "services/ingestion/reading/reading_settings.h"
#include "services/ingestion/reading/spool.h"
#include "services/ingestion/reading/table.h"
#include "services/ingestion/reading/track_reader.h"

namespace misa::ingestion {

// Takes the rows below one header to their reader. Rows that could be read in two ways wait on disk
// until a later row settles the table's notation.
class TableBody {
 public:
  // The header must be one of tracks or of reference data. `settings` and `contents` must outlive
  // the body.
  static absl::StatusOr<std::unique_ptr<TableBody>> Create(const TableHead& head,
                                                           const ReadingSettings& settings,
                                                           Contents& contents);

  // `row` has one cell for each column.
  absl::Status Add(TextRow row, int64_t line);

  // Counts a row that is no data, such as a footer.
  void SkipRemark(TextRow row, int64_t line);

  // Returns the error about one row, unless such rows are to be skipped.
  absl::Status RefuseRow(int64_t line, std::string_view column, std::string_view cause);

  absl::StatusOr<TableReport> Finish();

  const Header& header() const { return header_; }

 private:
  struct Skipped {
    int64_t count = 0;
    std::string first;
  };

  TableBody(const TableHead& head, const ReadingSettings& settings, Contents& contents);

  absl::Status Read(TextRow row, int64_t line);
  absl::Status Hold(TextRow row, int64_t line);
  absl::Status ReadHeldRows();
  void Warn(const Skipped& skipped, std::string_view kind);

  const Header header_;
  const ReadingSettings& settings_;
  Contents& contents_;
  Notation notation_;
  std::unique_ptr<TableReader> reader_;
  std::optional<Spool> held_;
  Skipped remarks_;
  Skipped unreadable_;
};

// The cells, with commas between them and in quotes, for a message.
std::string QuotedRow(TextRow row);

}  // namespace misa::ingestion

#endif  // MISA_SERVICES_INGESTION_READING_TABLE_BODY_H_
