#ifndef MISA_SERVICES_INGESTION_READING_CSV_PARSER_H_
#define MISA_SERVICES_INGESTION_READING_CSV_PARSER_H_

#include <cstdint>
#include <future>
#include <memory>
#include <string>
#include <string_view>

#include "common/base/status.h"
#include "services/ingestion/reading/table.h"

namespace misa::ingestion {

inline constexpr size_t kMaxRowBytes = 1 << 20;

// Splits comma-separated UTF-8 text, given in pieces of any size, into a header and rows.
//
// It takes a byte-order mark, any line ends, quotes and line breaks within quotes. A bare NA is a
// missing value, as in R. Anything else is refused with its line and its cause.
//
// The file's reader takes one block of rows on another thread while the next is split. It has
// finished when Finish() or the destructor returns.
class CsvParser {
 public:
  CsvParser(std::string file, TableReaderFactory make_reader);

  absl::Status Add(std::string_view text);
  absl::Status Finish();

 private:
  // Parses the whole rows in `pending_` and keeps the rest.
  absl::Status ParsePending();
  // These two return how many bytes they took: 0 if `text` holds no whole row.
  absl::StatusOr<size_t> ParseHeader(std::string_view text);
  absl::StatusOr<size_t> ParseRows(std::string_view text);
  absl::Status CheckEncoding(std::string_view text) const;
  // Waits for the reader to finish the rows that it was last given.
  absl::Status AwaitReader();

  const TableReaderFactory make_reader_;
  Header header_;
  std::unique_ptr<TableReader> reader_;  // Null until the header is read.
  std::string pending_;
  int64_t line_ = 1;                   // Of the first text that has not been parsed.
  std::future<absl::Status> reading_;  // Its destructor waits, so it comes last.
};

}  // namespace misa::ingestion

#endif  // MISA_SERVICES_INGESTION_READING_CSV_PARSER_H_
