#include "services/habitat/layers/land.h"

#include <zlib.h>

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <vector>

#include "absl/base/no_destructor.h"
#include "absl/log/absl_check.h"

namespace misa::habitat {
namespace {

using std::string_view_literals::operator""sv;

constexpr int kCellsPerDegree = 12;
constexpr int kLandColumnCount = 360 * kCellsPerDegree;
constexpr int kLandRowCount = 180 * kCellsPerDegree;

// land.bin, which scripts/make_land_mask.py makes and describes.
constexpr std::string_view kPackedLand =
#include "land_bytes.h"
    ""sv;

std::vector<bool> UnpackLand() {
  std::vector<uint8_t> runs(1 << 18);
  uLongf size = runs.size();
  ABSL_CHECK_EQ(uncompress(runs.data(), &size, reinterpret_cast<const Bytef*>(kPackedLand.data()),
                           kPackedLand.size()),
                Z_OK);
  runs.resize(size);
  std::vector<bool> cells;
  bool land = false;
  for (const uint8_t length : runs) {
    cells.insert(cells.end(), length, land);
    if (length < UINT8_MAX) land = !land;
  }
  ABSL_CHECK_EQ(cells.size(), kLandColumnCount * kLandRowCount);
  return cells;
}

}  // namespace

bool IsLand(geo::LatLng place) {
  static const absl::NoDestructor<std::vector<bool>> cells(UnpackLand());
  if (!geo::IsValid(place)) return false;
  const int row = std::min<int>((90 - place.latitude) * kCellsPerDegree, kLandRowCount - 1);
  const int column = static_cast<int>((place.longitude + 180) * kCellsPerDegree) % kLandColumnCount;
  return (*cells)[row * kLandColumnCount + column];
}

}  // namespace misa::habitat
