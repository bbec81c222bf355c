#ifndef MISA_COMMON_DEVICE_AMD_SENSORS_H_
#define MISA_COMMON_DEVICE_AMD_SENSORS_H_

#include "common/device/gpu.h"
#include "common/device/readings.h"

namespace misa {

// Reads an AMD GPU's sensors from sysfs. A partition has only its memory to itself; all else is its
// board's.
Readings ReadAmdSensors(const Gpu& gpu);

}  // namespace misa

#endif  // MISA_COMMON_DEVICE_AMD_SENSORS_H_
