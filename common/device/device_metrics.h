#ifndef MISA_COMMON_DEVICE_DEVICE_METRICS_H_
#define MISA_COMMON_DEVICE_DEVICE_METRICS_H_

#include <memory>

#include "common/base/metrics.h"
#include "common/device/device.h"

namespace misa {

// While the result lives, the metrics say which device the process uses and whether that is a
// fallback, and show the sensors of the GPU that falls to it, as they are at each scrape.
std::unique_ptr<metrics::Collector> ExportDeviceMetrics(const Device& device);

}  // namespace misa

#endif  // MISA_COMMON_DEVICE_DEVICE_METRICS_H_
