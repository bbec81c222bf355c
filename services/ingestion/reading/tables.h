// Gives the tables of an import their meaning, whatever kind of file held them.

#ifndef MISA_SERVICES_INGESTION_READING_TABLES_H_
#define MISA_SERVICES_INGESTION_READING_TABLES_H_

#include <filesystem>
#include <memory>
#include <string_view>

#include "absl/time/time.h"

#include "common/base/status.h"
#include "services/ingestion/reading/contents.h"
#include "services/ingestion/reading/reading_options.h"
#include "services/ingestion/reading/table.h"

namespace misa::ingestion {

// Reads one table at a time: StartText() and AddText(), or StartCells() and AddRow(), and then
// EndTable().
//
// Adding to a table or ending it fails with kNoTrackColumns if it holds neither tracks nor
// reference data. Nothing of it is then kept, and the next table may be started. After any other
// error the object must not be used again.
class Tables {
 public:
  // Fails if an option makes no sense. Rows wait in nameless files in `directory`, and those later
  // than `now` are dated in the future.
  static absl::StatusOr<Tables> Create(const std::filesystem::path& directory,
                                       const ReadingOptions& options, absl::Time now);
  Tables(Tables&&) noexcept;
  Tables& operator=(Tables&&) noexcept;
  ~Tables();

  // Delimited text, in any usual encoding and in pieces of any size.
  void StartText(TableSource source);
  absl::Status AddText(std::string_view bytes);

  // Rows of any length. Titles, the header and empty rows are rows like the others.
  void StartCells(TableSource source);
  absl::Status AddRow(TextRow cells);

  absl::Status EndTable();

  // Fails if no table had a row.
  absl::StatusOr<Contents> Finish() &&;

 private:
  struct State;

  explicit Tables(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace misa::ingestion

#endif  // MISA_SERVICES_INGESTION_READING_TABLES_H_
