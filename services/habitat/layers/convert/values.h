// Turns a band's stored numbers into a layer's values.

#ifndef MISA_SERVICES_HABITAT_LAYERS_CONVERT_VALUES_H_
#define MISA_SERVICES_HABITAT_LAYERS_CONVERT_VALUES_H_

#include <array>
#include <cmath>
#include <cstdint>
#include <optional>

#include "absl/container/flat_hash_set.h"

#include "common/base/status.h"
#include "misa/v1/layers.pb.h"
#include "services/habitat/layers/convert/source.h"
#include "services/habitat/layers/store/tile_file.h"

namespace misa::habitat {

// What has been seen of a layer's values.
struct Tally {
  void Add(double stored, float value);

  // A stored number that looks like a mark for no data, such as -9999, and lies far from the rest.
  std::optional<double> FindStrayMark() const;

  int64_t value_count = 0;
  int64_t out_of_range_count = 0;  // Cells that only the valid range left with no value.
  bool packed = false;             // Whether a file has a scale or an offset of its own.
  float min_value = INFINITY;
  float max_value = -INFINITY;
  bool all_whole = true;
  absl::flat_hash_set<float> codes;  // The first few thousand values, while all are whole.
  std::array<double, 2> lowest = {INFINITY, INFINITY};  // The two that are, among stored numbers.
  std::array<double, 2> highest = {-INFINITY, -INFINITY};
};

// Reads a band window by window, and appends its tiles. The file's scale, offset, no-data values
// and mask always apply, and the settings' after them. The settings' valid range replaces the
// file's.
absl::Status WriteBand(const Source& source, int band_number, const v1::AddLayerRequest& settings,
                       TileWriter& writer, Tally& tally);

}  // namespace misa::habitat

#endif  // MISA_SERVICES_HABITAT_LAYERS_CONVERT_VALUES_H_
