#include "common/device/device.h"

#include <unistd.h>

#include <cmath>
#include <csignal>
#include <functional>
#include <utility>

#include "common/base/settings.h"
#include "common/device/batch_limit.h"
#include "common/device/device_metrics.h"
#include "tests/common/device/fakes.h"
#include "tests/support/status.h"

namespace misa {
namespace {

using ::testing::HasSubstr;

// A library whose CPU gives 1, and whose GPU gives what `on_gpu` does.
ComputeLibrary LibraryWhoseGpu(std::function<absl::StatusOr<float>()> on_gpu) {
  return {
      .vendor = Vendor::kAmd,
      .start_gpu = [](const Profile&) { return absl::OkStatus(); },
      .probe = [on_gpu = std::move(on_gpu)](std::string_view device,
                                            int batch_size) -> absl::StatusOr<std::vector<float>> {
        std::vector<float> results(batch_size, 1);
        if (device == "cpu") return results;
        ABSL_ASSIGN_OR_RETURN(results.back(), on_gpu());
        return results;
      }};
}

class SetUpDeviceTest : public ::testing::Test {
 protected:
  ~SetUpDeviceTest() override {
    for (const char* variable :
         {"ROCR_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES", "PYTORCH_CUDA_ALLOC_CONF"})
      SetVariable(variable, std::nullopt);
    BatchLimit::OfProcess().Reset(CpuProfile());
  }

  Device SetUpWith(const ComputeLibrary& library, const DeviceSettings& settings = {}) const {
    return testing::Must(SetUpDevice(settings, gpus, library));
  }

  std::vector<Gpu> gpus = testing::AmdGpus(8);
  const ComputeLibrary sound = LibraryWhoseGpu([] { return 1.00001F; });
};

TEST_F(SetUpDeviceTest, TheRuntimeStartsWithOneMaskThatShowsOneGpu) {
  SetVariable("HIP_VISIBLE_DEVICES", "0,1,2,3");
  ComputeLibrary library = sound;
  library.start_gpu = [](const Profile& profile) {
    const bool pinned =
        FindVariable("ROCR_VISIBLE_DEVICES") == "3" && !FindVariable("HIP_VISIBLE_DEVICES");
    return pinned && profile.name == "gfx942" ? absl::OkStatus()
                                              : absl::InternalError("not pinned");
  };
  const Device device = SetUpWith(library, {.slot = 3});
  EXPECT_EQ(device.name, "cuda:0") << device.reason;
  EXPECT_EQ(device.gpu->render_node, "renderD152");
  EXPECT_EQ(device.fallback, "");
}

TEST_F(SetUpDeviceTest, AnNvidiaGpuIsPinnedByItsUuid) {
  gpus[5].vendor = Vendor::kNvidia;
  ComputeLibrary library = sound;
  library.vendor = Vendor::kNvidia;
  EXPECT_EQ(SetUpWith(library).profile().name, "nvidia");
  EXPECT_EQ(FindVariable("CUDA_VISIBLE_DEVICES"), "GPU-abc5");
}

TEST_F(SetUpDeviceTest, AnyFaultOfTheGpuLeadsToTheCpuWithItsCause) {
  const std::vector<std::pair<std::function<absl::StatusOr<float>()>, std::string>> faults = {
      {[] { return 1.01F; }, "gave 1.01 where the CPU gives 1"},
      {[] { return NAN; }, "gave nan"},
      {[] { return absl::InternalError("invalid device function"); }, "invalid device function"},
      {[] { return raise(SIGKILL); }, "crashed with signal 9"},
      {[]() -> float { _exit(3); }, "exited with code 3"}};
  for (const auto& [fault, cause] : faults) {
    const Device device = SetUpWith(LibraryWhoseGpu(fault));
    EXPECT_EQ(device.name, "cpu");
    EXPECT_EQ(FindVariable("ROCR_VISIBLE_DEVICES"), "");
    EXPECT_EQ(device.fallback, "check_failed");
    EXPECT_THAT(device.reason, HasSubstr(cause));
    EXPECT_EQ(testing::Reason(SetUpDevice({.require_gpu = true}, gpus, LibraryWhoseGpu(fault))),
              "DEVICE_MISSING");
  }
}

TEST_F(SetUpDeviceTest, AGpuThatHangsIsGivenUp) {
  ComputeLibrary library = LibraryWhoseGpu(pause);
  library.check_timeout = absl::Milliseconds(50);
  EXPECT_THAT(SetUpWith(library).reason, HasSubstr("did not end within 50ms"));
}

TEST_F(SetUpDeviceTest, Gfx1010NeedsOptingInAndThenIsCautious) {
  gpus = testing::AmdGpus(1, 1, "gfx1010");
  const Device declined = SetUpWith(sound);
  EXPECT_EQ(declined.fallback, "unsupported");
  EXPECT_THAT(declined.reason, HasSubstr("ROCm does not support gfx1010"));

  EXPECT_TRUE(SetUpWith(sound, {.device = "gpu"}).is_gpu());
  EXPECT_EQ(FindVariable("PYTORCH_CUDA_ALLOC_CONF"), "max_split_size_mb:128");
  testing::Must(BatchLimit::OfProcess().RunTrainingStep(48, [](int part_size) {
    EXPECT_EQ(part_size, 12);
    return absl::OkStatus();
  }));
}

TEST_F(SetUpDeviceTest, NoUsableGpuIsAFallbackOnlyForAGpuBuildThatWantsOne) {
  for (Gpu& gpu : gpus) gpu.access = GpuAccess::kNoPermission;
  EXPECT_EQ(SetUpWith(sound).fallback, "no_gpu");
  EXPECT_THAT(SetUpWith(sound).reason, HasSubstr("may not open"));
  EXPECT_EQ(SetUpWith(sound, {.device = "cpu", .require_gpu = true}).fallback, "");
  EXPECT_EQ(SetUpWith({}).fallback, "");
  EXPECT_EQ(testing::Reason(SetUpDevice({.device = "gpu"}, gpus, {})), "DEVICE_MISSING");
}

TEST_F(SetUpDeviceTest, AFallbackShowsInTheMetrics) {
  const auto exporter = ExportDeviceMetrics(SetUpWith(LibraryWhoseGpu([] { return 2; })));
  EXPECT_THAT(metrics::ToText(),
              HasSubstr(R"(misa_device_fallback{cause="check_failed",service=""} 1)"));
  EXPECT_THAT(metrics::ToText(), HasSubstr(R"(misa_device_fallback{cause="no_gpu",service=""} 0)"));
}

TEST(Profiles, EachListedTargetHasItsOwnAndAnyOtherIsCautious) {
  for (const char* target : {"gfx942", "gfx950", "gfx90a", "gfx906", "gfx1030", "gfx1100",
                             "gfx1151", "gfx1201", "gfx1010"}) {
    EXPECT_EQ(ProfileOf(testing::AmdGpus(1, 1, target).front()).name, target);
  }
  EXPECT_EQ(ProfileOf(testing::AmdGpus(1, 1, "gfx1036").front()).name, "cautious");
}

}  // namespace

}  // namespace misa
