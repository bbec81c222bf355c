#include "common/device/pinning.h"

#include "common/device/visibility.h"
#include "tests/common/device/fakes.h"
#include "tests/support/status.h"

namespace misa {
namespace {

using testing::AmdGpus;
using ::testing::ElementsAre;
using ::testing::IsEmpty;

std::vector<std::string> NodesOfSlots(const std::vector<Gpu>& gpus, int slot_count) {
  std::vector<std::string> nodes;
  nodes.reserve(slot_count);
  for (int slot = 0; slot < slot_count; ++slot)
    nodes.push_back(testing::Must(ChooseGpu(gpus, {.slot = slot}))->render_node);
  return nodes;
}

std::vector<int> LeftBy(const VisibilityMasks& masks) {
  std::vector<Gpu> gpus = AmdGpus(4);
  ApplyMasks(masks, gpus);
  std::vector<int> left;
  for (const Gpu& gpu : gpus) {
    if (gpu.access == GpuAccess::kUsable) left.push_back(gpu.runtime_index);
  }
  return left;
}

TEST(Pinning, SlotsGetDistinctBoards) {
  EXPECT_THAT(NodesOfSlots(AmdGpus(8), 4),
              ElementsAre("renderD128", "renderD136", "renderD144", "renderD152"));
}

TEST(Pinning, EveryBoardIsUsedBeforeASecondPartitionOfAny) {
  EXPECT_THAT(NodesOfSlots(AmdGpus(2, 8), 4),
              ElementsAre("renderD128", "renderD136", "renderD129", "renderD137"));
}

TEST(Pinning, TooFewGpusAreSharedEvenly) {
  EXPECT_THAT(NodesOfSlots(AmdGpus(1), 2), ElementsAre("renderD128", "renderD128"));
  EXPECT_THAT(NodesOfSlots(AmdGpus(2), 3), ElementsAre("renderD128", "renderD136", "renderD128"));
}

TEST(Pinning, AGpuThatNeedsOptingInIsTheLastResort) {
  std::vector<Gpu> gpus = AmdGpus(2);
  gpus[0].target = "gfx1010";
  EXPECT_THAT(NodesOfSlots(gpus, 2), ElementsAre("renderD136", "renderD136"));
}

TEST(Pinning, ANameIsMetOrRefused) {
  const std::vector<Gpu> gpus = AmdGpus(2, 2);
  EXPECT_EQ(testing::Must(ChooseGpu(gpus, {.device = "GPU-ABC1"}))->render_node, "renderD136");
  EXPECT_EQ(testing::Must(ChooseGpu(gpus, {.device = "renderD137"}))->partition, 1);
  EXPECT_EQ(testing::Reason(ChooseGpu(gpus, {.device = "gpu:4"})), "DEVICE_MISSING");
  EXPECT_EQ(testing::Reason(ChooseGpu(gpus, {.device = "cuda"})), "INVALID_SETTING");
}

TEST(Masks, StackAsInRocm) {
  EXPECT_THAT(LeftBy({}), ElementsAre(0, 1, 2, 3));
  EXPECT_THAT(LeftBy({.rocr = "3,1", .hip = "0"}), ElementsAre(3));
  EXPECT_THAT(LeftBy({.rocr = "2", .hip = "2"}), IsEmpty());
  EXPECT_THAT(LeftBy({.hip = "", .cuda = "1"}), ElementsAre(1));
}

TEST(Masks, EndAtTheFirstBadEntry) {
  EXPECT_THAT(LeftBy({.rocr = "GPU-abc2,0,9,1"}), ElementsAre(0, 2));
  EXPECT_THAT(LeftBy({.rocr = ""}), IsEmpty());
}

}  // namespace

}  // namespace misa
