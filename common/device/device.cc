#include "common/device/device.h"

#include "absl/log/absl_log.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"

#include "common/base/metrics.h"

namespace misa {

absl::StatusOr<Device> ChooseDevice(std::string_view setting, int gpu_count) {
  const std::string demand = absl::StrCat("MISA_DEVICE is \"", setting, "\"");
  if (setting == "cpu") return Device{"cpu", demand};
  if (setting == "auto") {
    return gpu_count > 0 ? Device{"cuda:0", "it is the first GPU"}
                         : Device{"cpu", "this build can use no GPU here"};
  }
  int index = 0;
  const bool well_formed = setting == "gpu" || (absl::ConsumePrefix(&setting, "gpu:") &&
                                                absl::SimpleAtoi(setting, &index) && index >= 0);
  if (!well_formed) {
    return InvalidArgument("INVALID_SETTING", demand + ", but must be auto, cpu, gpu or gpu:N.");
  }
  if (index >= gpu_count) {
    return FailedPrecondition("DEVICE_MISSING", absl::StrCat(demand, ", but this build can use ",
                                                             gpu_count, " GPUs here."));
  }
  return Device{absl::StrCat("cuda:", index), demand};
}

void ReportDevice(const Device& device) {
  ABSL_LOG(INFO) << "Computing on " << device.name << ", because " << device.reason;
  metrics::Gauge("misa_device_info", "The device that the service computes on.",
                 {{"device", device.name}})
      .Set(1);
}

}  // namespace misa
