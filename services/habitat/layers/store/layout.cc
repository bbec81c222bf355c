#include "services/habitat/layers/store/layout.h"

#include <algorithm>
#include <cmath>

namespace misa::habitat {
namespace {

// Files round their cells' size, so a global grid may stop this many cells short of a pole or of
// its own first column.
constexpr double kEdgeSlack = 0.01;

}  // namespace

std::optional<GridPoint> Grid::Locate(MapPoint point) const {
  if (turn > 0) {
    const double west =
        to_map[0] + std::min(0.0, column_count * to_map[1]) + std::min(0.0, row_count * to_map[2]);
    point.x -= turn * std::floor((point.x - west) / turn);
  }
  const double x = point.x - to_map[0];
  const double y = point.y - to_map[3];
  const double determinant = to_map[1] * to_map[5] - to_map[2] * to_map[4];
  const double column = (x * to_map[5] - y * to_map[2]) / determinant;
  const double row = (y * to_map[1] - x * to_map[4]) / determinant;
  const auto within = [](double cells, int count) {
    return cells >= -kEdgeSlack && cells <= count + kEdgeSlack;
  };
  if (!within(row, row_count) || !std::isfinite(column)) return std::nullopt;
  if (!within(column, column_count) && ColumnsPerTurn() == 0) return std::nullopt;
  return GridPoint{std::clamp(column, 0.0, column_count - 1e-6),
                   std::clamp(row, 0.0, row_count - 1e-6)};
}

int Grid::ColumnsPerTurn() const {
  if (turn <= 0 || to_map[2] != 0 || to_map[4] != 0) return 0;
  const double columns = std::round(turn / std::abs(to_map[1]));
  return columns <= column_count ? static_cast<int>(columns) : 0;
}

std::optional<int> Schedule::StepAt(absl::Time time) const {
  if (periods.empty()) return 0;
  const int64_t moment =
      monthly ? absl::ToCivilMonth(time, absl::UTCTimeZone()).month() : absl::ToUnixSeconds(time);
  const auto next = std::ranges::upper_bound(periods, moment, {}, &Period::start);
  if (next == periods.begin() || moment >= std::prev(next)->end) return std::nullopt;
  return std::prev(next)->step;
}

}  // namespace misa::habitat
