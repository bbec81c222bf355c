#include "common/device/device.h"

#include "tests/support/status.h"

namespace misa {
namespace {

TEST(ChooseDevice, AutoTakesAGpuOnlyIfThereIsOne) {
  EXPECT_EQ(ChooseDevice("auto", 0)->name, "cpu");
  EXPECT_EQ(ChooseDevice("auto", 2)->name, "cuda:0");
}

TEST(ChooseDevice, ADemandIsMetOrRefused) {
  EXPECT_EQ(ChooseDevice("cpu", 2)->name, "cpu");
  EXPECT_EQ(ChooseDevice("gpu:1", 2)->name, "cuda:1");
  EXPECT_EQ(testing::Reason(ChooseDevice("gpu:2", 2)), "DEVICE_MISSING");
  EXPECT_EQ(testing::Reason(ChooseDevice("gpu", 0)), "DEVICE_MISSING");
  EXPECT_EQ(testing::Reason(ChooseDevice("gpu:-1", 2)), "INVALID_SETTING");
}

}  // namespace
}  // namespace misa
