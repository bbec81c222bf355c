#ifndef MISA_SERVICES_INGESTION_READING_LAST_CELLS_H_
#define MISA_SERVICES_INGESTION_READING_LAST_CELLS_H_

#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>

#include "services/ingestion/reading/columns.h"

namespace misa::ingestion {

// Watches a table's last column, to tell whether a text with no final line end was cut off within
// it. Many programs write none, so only a break in a long pattern counts, and only where it would
// change a fix.
class LastCells {
 public:
  LastCells() = default;
  LastCells(const Columns& columns, int last_column);

  void Add(std::string_view cell);

  // Whether it is shorter than all before it, and is either the start of the latest name, or a time
  // or coordinate where all the others had the same number of digits.
  bool SeemsCut(std::string_view cell) const;

 private:
  enum class Kind { kUnread, kName, kNumber };

  size_t SizeOf(std::string_view cell) const;

  Kind kind_ = Kind::kUnread;
  int64_t count_ = 0;
  size_t shortest_ = std::numeric_limits<size_t>::max();
  size_t longest_ = 0;
  std::string latest_name_;
};

}  // namespace misa::ingestion

#endif  // MISA_SERVICES_INGESTION_READING_LAST_CELLS_H_
