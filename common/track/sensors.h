#ifndef MISA_COMMON_TRACK_SENSORS_H_
#define MISA_COMMON_TRACK_SENSORS_H_

#include <optional>

namespace misa {

// What a tag reported with one fix, beside its place. Most tags report none of it and models hold
// millions of fixes, so readings travel in a vector of their own: one for each fix, or none at all.
struct TagReadings {
  bool empty() const { return *this == TagReadings(); }
  bool operator==(const TagReadings&) const = default;

  std::optional<bool> mortality;  // The tag's own signal, mostly from lying still.
  std::optional<float> activity;  // In the tag's own units: compare it only with the same tag's.
  std::optional<float> temperature_celsius;
  std::optional<float> battery_volts;
};

}  // namespace misa

#endif  // MISA_COMMON_TRACK_SENSORS_H_
