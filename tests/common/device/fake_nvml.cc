// A stand-in for NVIDIA's library, with one fanless board. It lacks some functions, as an old
// driver does, and refuses others.

#include <cstdint>
#include <string_view>

namespace {

constexpr int kNotSupported = 3;
constexpr std::string_view kUuid = "GPU-1234";

template <typename T>
int Give(T* place, T value) {
  *place = value;
  return 0;
}

int GiveText(char* place, unsigned size, std::string_view text) {
  return Give(place + text.copy(place, size - 1), '\0');
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming, misc-use-internal-linkage): they are found by name.
extern "C" {
int nvmlInit_v2() { return 0; }
int nvmlDeviceGetCount_v2(unsigned* count) { return Give(count, 1U); }
int nvmlDeviceGetHandleByIndex_v2(unsigned, void**) { return 0; }
int nvmlDeviceGetHandleByUUID(const char* uuid, void**) {
  return uuid == kUuid ? 0 : kNotSupported;
}
int nvmlDeviceGetName(void*, char* name, unsigned size) {
  return GiveText(name, size, "NVIDIA H100");
}
int nvmlDeviceGetUUID(void*, char* uuid, unsigned size) { return GiveText(uuid, size, kUuid); }
int nvmlSystemGetDriverVersion(char* version, unsigned size) {
  return GiveText(version, size, "580.1");
}
int nvmlDeviceGetPciInfo_v3(void*, unsigned* words) {
  return Give(words + 4, 1U) + Give(words + 5, 0x9bU);
}
int nvmlDeviceGetMemoryInfo(void*, uint64_t* bytes) {
  return Give<uint64_t>(bytes, 80e9) + Give<uint64_t>(bytes + 2, 5e9);
}
int nvmlDeviceGetCudaComputeCapability(void*, int* major, int* minor) {
  return Give(major, 9) + Give(minor, 0);
}
int nvmlDeviceGetNumGpuCores(void*, unsigned* count) { return Give(count, 16896U); }
int nvmlDeviceGetUtilizationRates(void*, unsigned* percents) { return Give(percents, 75U); }
int nvmlDeviceGetTemperature(void*, int, unsigned* celsius) { return Give(celsius, 64U); }
int nvmlDeviceGetPowerUsage(void*, unsigned* milliwatts) { return Give(milliwatts, 350500U); }
int nvmlDeviceGetClockInfo(void*, int clock, unsigned* megahertz) {
  return Give(megahertz, clock == 2 ? 2619U : 1980U);
}
int nvmlDeviceGetFanSpeed(void*, unsigned*) { return kNotSupported; }
}
// NOLINTEND(readability-identifier-naming, misc-use-internal-linkage)
