#ifndef MISA_SERVICES_ANOMALY_MODEL_DEVICE_CHECK_H_
#define MISA_SERVICES_ANOMALY_MODEL_DEVICE_CHECK_H_

#include <string_view>
#include <vector>

#include "common/base/status.h"

namespace misa::anomaly {

// Runs the autoencoder in Torch on `device`, with fixed weights and `batch_size` fixed windows (1
// to 512), and returns its outputs, then its gradients. Two sound devices agree within rounding.
absl::StatusOr<std::vector<float>> RunFixedAutoencoder(std::string_view device, int batch_size);

}  // namespace misa::anomaly

#endif  // MISA_SERVICES_ANOMALY_MODEL_DEVICE_CHECK_H_
