#ifndef MISA_COMMON_DEVICE_READINGS_H_
#define MISA_COMMON_DEVICE_READINGS_H_

#include <map>
#include <optional>
#include <string>

namespace misa {

// What a GPU's sensors say, in base units. A sensor that is absent or fails has no value.
struct Readings {
  using ByName = std::map<std::string, double>;

  std::optional<double> utilization;  // From 0 to 1, as are the other shares.
  std::optional<double> memory_utilization;
  ByName memory_used_bytes;  // By pool: "vram", and "gtt" for the system memory that it maps.
  ByName memory_total_bytes;
  ByName temperature_celsius;  // By sensor: "edge", "junction", "mem".
  ByName temperature_limit_celsius;
  std::optional<double> power_watts;
  std::optional<double> power_limit_watts;
  ByName clock_hertz;  // By clock: "core" and "memory".
  std::optional<double> fan_rpm;
  std::optional<double> fan_share;
};

// Records a named reading, if there is one.
inline void Put(Readings::ByName& readings, const std::string& name, std::optional<double> value) {
  if (value) readings[name] = *value;
}

}  // namespace misa

#endif  // MISA_COMMON_DEVICE_READINGS_H_
