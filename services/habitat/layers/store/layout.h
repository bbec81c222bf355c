// Where and when a raster's cells are.

#ifndef MISA_SERVICES_HABITAT_LAYERS_STORE_LAYOUT_H_
#define MISA_SERVICES_HABITAT_LAYERS_STORE_LAYOUT_H_

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/time/time.h"

#include "services/habitat/layers/store/projection.h"

namespace misa::habitat {

// A place in cells from the grid's outer corner. The first cell's middle is (0.5, 0.5).
struct GridPoint {
  double column = 0;
  double row = 0;
};

struct Grid {
  // Nothing outside the grid. Otherwise the point's whole parts name a cell.
  std::optional<GridPoint> Locate(MapPoint point) const;

  // After how many columns the grid has circled the Earth, or 0 if it does not.
  int ColumnsPerTurn() const;

  int32_t column_count = 0;
  int32_t row_count = 0;
  // As in GDAL: x is [0] + column * [1] + row * [2], and y is [3] + column * [4] + row * [5].
  std::array<double, 6> to_map = {};
  double turn = 0;       // After how much x comes round again: 360 for longitudes, or 0 for never.
  std::string pipeline;  // For Projection.
};

// When one of a raster's grids holds: in months from 1 to 12, or else in seconds since 1970.
struct Period {
  int64_t start = 0;
  int64_t end = 0;  // Exclusive.
  int32_t step = 0;
};

struct Schedule {
  // The grid for a time, if there is one.
  std::optional<int> StepAt(absl::Time time) const;

  int step_count() const { return periods.empty() ? 1 : periods.size(); }

  bool monthly = false;
  std::vector<Period> periods;  // By start, one for each step. None for a static raster.
};

struct Layout {
  Grid grid;
  Schedule schedule;
};

void Transfer(auto& archive, Period& period) { archive(period.start, period.end, period.step); }

void Transfer(auto& archive, Layout& layout) {
  Grid& grid = layout.grid;
  archive(grid.column_count, grid.row_count, grid.to_map, grid.turn, grid.pipeline,
          layout.schedule.monthly, layout.schedule.periods);
}

}  // namespace misa::habitat

#endif  // MISA_SERVICES_HABITAT_LAYERS_STORE_LAYOUT_H_
