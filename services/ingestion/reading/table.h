// The rows of a file as text. Whatever the file's format, this is what gives them their meaning.

#ifndef MISA_SERVICES_INGESTION_READING_TABLE_H_
#define MISA_SERVICES_INGESTION_READING_TABLE_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/types/span.h"

#include "common/base/status.h"

namespace misa::ingestion {

// The reason of the error for a table with no header of tracks or of reference data.
inline constexpr std::string_view kNoTrackColumns = "NO_TRACK_COLUMNS";

// What is known of a table apart from its rows.
struct TableSource {
  // Such as "a.zip/b.csv". Its last part names the animal if nothing else does.
  std::string file;
  std::string animal;          // For a table that names none. May be empty.
  bool times_are_utc = false;  // Those that state no zone, by the rules of the file's format.
};

struct Header {
  std::string file;
  int64_t line = 1;
  std::vector<std::string> columns;
};

// One cell for each column of the header, in valid UTF-8. A missing value is empty.
using TextRow = absl::Span<const std::string_view>;

// An error about one cell. The file's reader adds the file, the line, the column and the value.
struct CellFault {
  int column = 0;
  std::string cause;  // Follows the value: "is not a number. ...".
  std::string_view reason = "UNREADABLE_FILE";
};

// Takes the rows of one file, other than blank ones, in order.
class TableReader {
 public:
  virtual ~TableReader() = default;

  // Gives a fault if the file is to blame, and fails if anything else is.
  virtual absl::StatusOr<std::optional<CellFault>> Read(TextRow row) = 0;
};

// Chooses the reader for a file, or refuses the file.
using TableReaderFactory =
    std::function<absl::StatusOr<std::unique_ptr<TableReader>>(const Header&)>;

}  // namespace misa::ingestion

#endif  // MISA_SERVICES_INGESTION_READING_TABLE_H_
