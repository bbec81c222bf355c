#ifndef MISA_COMMON_DEVICE_NVML_H_
#define MISA_COMMON_DEVICE_NVML_H_

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "common/device/gpu.h"
#include "common/device/readings.h"

namespace misa {

// NVIDIA's management library. It comes with the driver, so it is loaded at run time. It does not
// start CUDA. Thread-safe.
class Nvml {
 public:
  // Null if the library is absent, or finds no driver.
  static std::unique_ptr<Nvml> Load(const std::string& library = "libnvidia-ml.so.1");

  Nvml(const Nvml&) = delete;
  Nvml& operator=(const Nvml&) = delete;
  ~Nvml();

  // In the order of their PCI addresses.
  std::vector<Gpu> ListGpus() const;

  // `gpu` must come from ListGpus().
  Readings ReadSensors(const Gpu& gpu) const;

 private:
  using Handle = void*;

  explicit Nvml(void* library) : library_(library) {}

  // Whether the function exists and succeeded.
  template <typename... Arguments>
  bool Call(const char* function, Arguments... arguments) const;

  // For a function that writes its result through a last argument.
  template <typename Result, typename... Arguments>
  std::optional<Result> Get(const char* function, Arguments... arguments) const;

  template <typename... Arguments>
  std::string GetText(const char* function, Arguments... arguments) const;

  Gpu DescribeGpu(Handle device, int index) const;

  void* const library_;
};

}  // namespace misa

#endif  // MISA_COMMON_DEVICE_NVML_H_
