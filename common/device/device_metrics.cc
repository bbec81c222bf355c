#include "common/device/device_metrics.h"

#include <utility>

#include "absl/strings/str_cat.h"

#include "common/device/amd_sensors.h"
#include "common/device/nvml.h"

namespace misa {
namespace {

metrics::Labels LabelsOf(const Gpu& gpu) {
  return {{"pci_address", gpu.pci_address}, {"partition", absl::StrCat(gpu.partition)}};
}

void AddChoice(const Device& device, metrics::Samples& samples) {
  metrics::Labels info = {{"device", device.name}, {"profile", std::string(device.profile().name)}};
  if (device.gpu) {
    info.merge(LabelsOf(*device.gpu));
    info.insert({{"gpu", device.gpu->name}, {"target", device.gpu->target}});
  }
  samples.Add("misa_device_info", "The device that the service computes on.", std::move(info), 1);
  for (const char* cause : {"no_gpu", "unsupported", "check_failed"}) {
    samples.Add("misa_device_fallback", "1 if the service is on the CPU for this cause.",
                {{"cause", cause}}, device.fallback == cause ? 1 : 0);
  }
}

void AddReadings(const Gpu& gpu, const Readings& readings, metrics::Samples& samples) {
  const auto one = [&](const std::string& name, const std::string& help,
                       std::optional<double> value) {
    if (value) samples.Add("misa_gpu_" + name, help, LabelsOf(gpu), *value);
  };
  const auto each = [&](const std::string& name, const std::string& help, const std::string& label,
                        const Readings::ByName& values) {
    for (const auto& [key, value] : values) {
      metrics::Labels labels = LabelsOf(gpu);
      labels[label] = key;
      samples.Add("misa_gpu_" + name, help, std::move(labels), value);
    }
  };
  one("utilization_ratio", "How busy the board is.", readings.utilization);
  one("memory_utilization_ratio", "How busy its memory is.", readings.memory_utilization);
  each("memory_used_bytes", "Memory in use, by any process.", "pool", readings.memory_used_bytes);
  each("memory_size_bytes", "Memory in all.", "pool", readings.memory_total_bytes);
  each("temperature_celsius", "The board's temperatures.", "sensor", readings.temperature_celsius);
  each("temperature_limit_celsius", "Where it slows down.", "sensor",
       readings.temperature_limit_celsius);
  one("power_watts", "What the whole board draws.", readings.power_watts);
  one("power_limit_watts", "What it may draw.", readings.power_limit_watts);
  each("clock_hertz", "The board's clocks.", "clock", readings.clock_hertz);
  one("fan_rpm", "The fan's speed.", readings.fan_rpm);
  one("fan_ratio", "The fan's share of full speed.", readings.fan_share);
}

}  // namespace

std::unique_ptr<metrics::Collector> ExportDeviceMetrics(const Device& device) {
  const Vendor vendor = device.gpu ? device.gpu->vendor : Vendor::kNone;
  const std::shared_ptr<const Nvml> nvml = vendor == Vendor::kNvidia ? Nvml::Load() : nullptr;
  return std::make_unique<metrics::Collector>([=](metrics::Samples& samples) {
    AddChoice(device, samples);
    if (vendor == Vendor::kAmd) AddReadings(*device.gpu, ReadAmdSensors(*device.gpu), samples);
    if (nvml) AddReadings(*device.gpu, nvml->ReadSensors(*device.gpu), samples);
  });
}

}  // namespace misa
