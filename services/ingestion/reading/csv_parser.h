#ifndef MISA_SERVICES_INGESTION_READING_CSV_PARSER_H_
#define MISA_SERVICES_INGESTION_READING_CSV_PARSER_H_

#include <cstdint>
#include <future>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/status.h"
#include "services/ingestion/reading/table_scanner.h"
#include "services/ingestion/reading/text_decoder.h"

namespace misa::ingestion {

inline constexpr size_t kMaxRowBytes = 1 << 20;

// Gives the rows of delimited text, which comes in pieces of any size, to a scanner. The separator
// is the one under which a line is a header.
//
// The scanner takes one block of rows on another thread while the next is split. It has finished
// when Finish() or the destructor returns.
class CsvParser {
 public:
  // `scanner` must outlive the parser. `given_encoding` is as for a TextDecoder.
  CsvParser(TableScanner& scanner, std::string given_encoding);

  absl::Status Add(std::string_view bytes);
  absl::Status Finish();

  // Those about the encoding and the separator.
  std::vector<std::string> Assumptions() const;

 private:
  // Parses the whole rows in `pending_` and keeps the rest.
  absl::Status ParsePending(bool at_end);
  char FindSeparator() const;
  // For a fault in the text that has not been parsed, unless the rows before it have one.
  absl::Status Refuse(int64_t line, std::string_view cause,
                      std::string_view reason = kUnreadableRow);
  absl::Status CheckDecoded(const absl::Status& decoded);
  // Waits for the scanner to finish the rows that it was last given.
  absl::Status AwaitScanner();

  TableScanner& scanner_;
  TextDecoder decoder_;
  std::optional<char> separator_;
  std::string pending_;
  size_t parsed_at_size_ = 0;           // What was left in `pending_` by the last parse.
  int64_t line_ = 1;                    // Of the start of `pending_`.
  std::future<absl::Status> scanning_;  // Its destructor waits, so it comes last.
};

}  // namespace misa::ingestion

#endif  // MISA_SERVICES_INGESTION_READING_CSV_PARSER_H_
