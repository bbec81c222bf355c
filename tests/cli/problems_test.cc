#include "cli/doctor/problems.h"

#include "tests/common/device/fakes.h"
#include "tests/support/status.h"

namespace misa::cli {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

std::vector<std::string> ReasonsFor(const Symptoms& symptoms) {
  std::vector<std::string> reasons;
  for (const v1::MachineReport::Problem& problem : FindProblems(symptoms))
    reasons.push_back(problem.reason());
  return reasons;
}

v1::ServiceState RocmService(const std::string& device, const std::string& fallback = "") {
  v1::ServiceState service;
  service.set_serving(true);
  service.set_gpu_support("amd");
  service.set_device(device);
  service.set_fallback(fallback);
  return service;
}

TEST(FindProblems, AllIsWellOnANodeAndInItsGatewaysContainer) {
  Symptoms symptoms{
      .gpus = testing::AmdGpus(8), .build = Vendor::kAmd, .services = {RocmService("cuda:0")}};
  EXPECT_THAT(ReasonsFor(symptoms), IsEmpty());

  for (Gpu& gpu : symptoms.gpus) gpu.access = symptoms.kfd_access = GpuAccess::kNotPassed;
  EXPECT_THAT(ReasonsFor(symptoms), ElementsAre("KFD_MISSING"));
  symptoms.build = std::nullopt;
  EXPECT_THAT(ReasonsFor(symptoms), IsEmpty());
}

TEST(FindProblems, NamesEachServiceThatLeavesAGpuUnused) {
  EXPECT_THAT(
      ReasonsFor({.gpus = testing::AmdGpus(1),
                  .services = {RocmService("cpu"), RocmService("cpu", "check_failed"), {}}}),
      ElementsAre("GPU_UNUSED", "CPU_FALLBACK", "SERVICE_DOWN"));
  EXPECT_THAT(ReasonsFor({.services = {RocmService("cpu")}}), IsEmpty());
}

TEST(FindProblems, TellsAnAbsentGatewayFromASlowOneAndARefusal) {
  const absl::Status absent = absl::UnavailableError("");
  EXPECT_THAT(ReasonsFor({.mesh_status = absent}), IsEmpty());
  EXPECT_THAT(ReasonsFor({.mesh_status = absent, .is_deployed = true}),
              ElementsAre("SERVICE_DOWN"));
  EXPECT_THAT(ReasonsFor({.mesh_status = absl::DeadlineExceededError("")}),
              ElementsAre("MESH_SLOW"));
  EXPECT_THAT(ReasonsFor({.mesh_status = absl::UnauthenticatedError("")}),
              ElementsAre("MESH_REFUSED"));
}

TEST(FindProblems, SendsHabitatToTheCpuOnlyOnARadeon) {
  const auto fix = [](const std::string& name, const std::string& target) {
    v1::ServiceState service = RocmService("cpu", "check_failed");
    service.set_name(name);
    service.mutable_gpu()->set_target(target);
    return FindProblems({.services = {service}}).at(0).fix();
  };
  EXPECT_THAT(fix("habitat", "gfx1100"), HasSubstr("MISA_HABITAT_DEVICE=cpu"));
  EXPECT_THAT(fix("habitat", "gfx942"), HasSubstr("Read its log"));
  EXPECT_THAT(fix("memory", "gfx1100"), HasSubstr("Read its log"));
}

TEST(FindProblems, IsContentWithHabitatOnTheCpuWhereNoGpuWouldServeIt) {
  Symptoms symptoms{.gpus = testing::AmdGpus(1, 1, /*target=*/""),
                    .services = {RocmService("cpu"), RocmService("cuda:0")}};
  symptoms.services[0].set_name("habitat");
  EXPECT_THAT(ReasonsFor(symptoms), ElementsAre("GPU_UNUSED"));
  symptoms.services[1].mutable_gpu()->set_target("gfx1100");
  EXPECT_THAT(ReasonsFor(symptoms), IsEmpty());
  symptoms.gpus.push_back(testing::AmdGpus(1).front());
  EXPECT_THAT(ReasonsFor(symptoms), ElementsAre("GPU_UNUSED"));
}

TEST(FindProblems, NamesABuildForOtherGpus) {
  EXPECT_THAT(ReasonsFor({.gpus = testing::AmdGpus(1), .build = Vendor::kNvidia}),
              ElementsAre("WRONG_BUILD"));
}

TEST(FindProblems, NamesRocblasLoggingAndAFullDisk) {
  Symptoms symptoms{.rocblas_layer = "1"};
  symptoms.disk.set_total_bytes(1);
  EXPECT_THAT(ReasonsFor(symptoms), ElementsAre("ROCBLAS_LOGGING", "DISK_FULL"));
}

}  // namespace

}  // namespace misa::cli
