// A row's cells in the columns that MISA only keeps. They are packed in one string as pairs of a
// column's number and its text, by rising number. Blank cells are left out.

#ifndef MISA_SERVICES_INGESTION_ROWS_CELLS_H_
#define MISA_SERVICES_INGESTION_ROWS_CELLS_H_

#include <string>
#include <string_view>
#include <vector>

#include "absl/types/span.h"

#include "common/base/status.h"
#include "services/ingestion/rows/bytes.h"

namespace misa::ingestion {

inline constexpr int kMaxColumnCount = 2000;

inline void AppendCell(int column, std::string_view text, ByteWriter& cells) {
  cells.Varint(column);
  cells.String(text);
}

// Calls `visit(int column, std::string_view text)` for each cell.
template <typename Visitor>
void ForEachCell(std::string_view cells, Visitor visit) {
  for (ByteReader reader(cells); !reader.done();) {
    const auto column = static_cast<int>(reader.Varint());
    visit(column, reader.String());
  }
}

int CountCells(std::string_view cells);

// The cells of `top`, and those of `bottom` in columns that `top` lacks and `erased` does not list.
std::string OverlayCells(std::string_view bottom, std::string_view top,
                         absl::Span<const int> erased = {});

// Moves the cell of each column n to column `numbers[n]`.
std::string RenumberCells(std::string_view cells, absl::Span<const int> numbers);

// The number of the column `name` in `columns`, to which it is added if new.
absl::StatusOr<int> NumberColumn(std::string_view name, std::vector<std::string>& columns);

}  // namespace misa::ingestion

#endif  // MISA_SERVICES_INGESTION_ROWS_CELLS_H_
