#include "common/device/nvml.h"

#include "tests/support/status.h"

namespace misa {
namespace {

TEST(Nvml, IsAbsentWithoutItsLibrary) { EXPECT_EQ(Nvml::Load("libno-such-library.so"), nullptr); }

TEST(Nvml, GivesBaseUnitsAndLeavesOutWhatIsAbsent) {
  const std::unique_ptr<Nvml> nvml = Nvml::Load(MISA_FAKE_NVML);
  ASSERT_NE(nvml, nullptr);
  const std::vector<Gpu> gpus = nvml->ListGpus();
  ASSERT_EQ(gpus.size(), 1);
  EXPECT_EQ(Describe(gpus[0]), "NVIDIA H100 at 0001:9b:00.0");
  EXPECT_EQ(gpus[0].target, "sm_90");
  EXPECT_EQ(gpus[0].compute_unit_count, 132);
  EXPECT_EQ(gpus[0].driver, "nvidia 580.1");

  const Readings readings = nvml->ReadSensors(gpus[0]);
  EXPECT_EQ(readings.utilization, 0.75);
  EXPECT_DOUBLE_EQ(*readings.power_watts, 350.5);
  EXPECT_EQ(readings.memory_used_bytes.at("vram"), 5e9);
  EXPECT_EQ(readings.temperature_celsius.at("edge"), 64);
  EXPECT_EQ(readings.clock_hertz, (Readings::ByName{{"core", 1.98e9}, {"memory", 2.619e9}}));
  EXPECT_FALSE(readings.fan_share);
  EXPECT_FALSE(readings.power_limit_watts);
}

}  // namespace

}  // namespace misa
