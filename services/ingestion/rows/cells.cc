#include "services/ingestion/rows/cells.h"

#include <algorithm>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"

namespace misa::ingestion {
namespace {

using Cell = std::pair<int, std::string_view>;

std::string Pack(std::vector<Cell> cells) {
  std::ranges::sort(cells, {}, &Cell::first);
  ByteWriter packed;
  for (const auto& [column, text] : cells) AppendCell(column, text, packed);
  return std::string(packed.bytes());
}

}  // namespace

int CountCells(std::string_view cells) {
  int count = 0;
  ForEachCell(cells, [&](int, std::string_view) { ++count; });
  return count;
}

std::string OverlayCells(std::string_view bottom, std::string_view top,
                         absl::Span<const int> erased) {
  std::vector<Cell> cells;
  ForEachCell(top, [&](int column, std::string_view text) { cells.emplace_back(column, text); });
  ForEachCell(bottom, [&](int column, std::string_view text) {
    if (absl::c_linear_search(erased, column)) return;
    if (std::ranges::find(cells, column, &Cell::first) == cells.end()) {
      cells.emplace_back(column, text);
    }
  });
  return Pack(std::move(cells));
}

std::string RenumberCells(std::string_view cells, absl::Span<const int> numbers) {
  std::vector<Cell> moved;
  moved.reserve(numbers.size());
  ForEachCell(
      cells, [&](int column, std::string_view text) { moved.emplace_back(numbers[column], text); });
  return Pack(std::move(moved));
}

absl::StatusOr<int> NumberColumn(std::string_view name, std::vector<std::string>& columns) {
  const auto found = std::ranges::find(columns, name);
  if (found != columns.end()) return found - columns.begin();
  if (columns.size() == kMaxColumnCount) {
    return InvalidArgument("TOO_MANY_COLUMNS",
                           absl::StrCat("A study can keep at most ", kMaxColumnCount,
                                        " different columns. Remove those that you do not need."));
  }
  columns.emplace_back(name);
  return columns.size() - 1;
}

}  // namespace misa::ingestion
