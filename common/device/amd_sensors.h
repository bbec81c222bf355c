#ifndef MISA_COMMON_DEVICE_AMD_SENSORS_H_
#define MISA_COMMON_DEVICE_AMD_SENSORS_H_

#include "common/device/gpu.h"
#include "common/device/readings.h"

namespace misa {

// Reads an AMD GPU's sensors from sysfs. Of a partition only the size of its "vram" is known. All
// else is its board's, whose memory is the pool "board_vram".
Readings ReadAmdSensors(const Gpu& gpu);

}  // namespace misa

#endif  // MISA_COMMON_DEVICE_AMD_SENSORS_H_
