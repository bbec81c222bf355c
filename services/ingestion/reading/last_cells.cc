#include "services/ingestion/reading/last_cells.h"

#include <algorithm>
#include <initializer_list>

namespace misa::ingestion {
namespace {

// A program that drops trailing zeros writes so many full numbers in a row in one file of 25.
constexpr int64_t kLeastPatternRows = 30;

}  // namespace

LastCells::LastCells(const Columns& columns, int last_column) {
  const auto holds = [&](std::initializer_list<Field> fields) {
    return std::ranges::any_of(fields, [&](Field field) {
      return columns.Has(field) && columns.Of(field) == last_column;
    });
  };
  if (holds({Field::kAnimal, Field::kLooseAnimal, Field::kTag})) kind_ = Kind::kName;
  if (holds({Field::kTime, Field::kDate, Field::kClock, Field::kLatitude, Field::kLongitude,
             Field::kX, Field::kY})) {
    kind_ = Kind::kNumber;
  }
}

void LastCells::Add(std::string_view cell) {
  if (kind_ == Kind::kUnread || IsMissing(cell)) return;
  ++count_;
  const size_t size = SizeOf(cell);
  shortest_ = std::min(shortest_, size);
  longest_ = std::max(longest_, size);
  if (kind_ == Kind::kName) latest_name_ = cell;
}

bool LastCells::SeemsCut(std::string_view cell) const {
  if (count_ < kLeastPatternRows || IsMissing(cell) || SizeOf(cell) >= shortest_) return false;
  return kind_ == Kind::kName ? latest_name_.starts_with(cell) : shortest_ == longest_;
}

// Hours and whole degrees vary in length, and what follows them does not.
size_t LastCells::SizeOf(std::string_view cell) const {
  if (kind_ == Kind::kName) return cell.size();
  const size_t colon = cell.find(':');
  return cell.size() - ((colon != std::string_view::npos ? colon : cell.find_first_of(".,")) + 1);
}

}  // namespace misa::ingestion
