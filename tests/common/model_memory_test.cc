#include "common/training/model_memory.h"

#include "common/base/files.h"
#include "tests/support/status.h"

namespace misa::training {
namespace {

class ContainerMemoryTest : public ::testing::Test {
 protected:
  void Put(const std::string& name, std::string_view text) const {
    const std::filesystem::path path = root_.path() / name;
    std::filesystem::create_directories(path.parent_path());
    testing::Must(WriteFile(path, text));
  }

  std::optional<int64_t> Limit() const { return ContainerMemoryLimit(root_.path()); }

 private:
  const TemporaryDirectory root_ = testing::Must(TemporaryDirectory::Create());
};

TEST_F(ContainerMemoryTest, AGroupMayHaveNoLimit) {
  EXPECT_EQ(Limit(), std::nullopt);
  Put("proc/self/cgroup", "0::/\n");
  Put("sys/fs/cgroup/memory.max", "max\n");
  EXPECT_EQ(Limit(), std::nullopt);
}

TEST_F(ContainerMemoryTest, TheTightestOfTheGroupsAboveCounts) {
  Put("proc/self/cgroup", "0::/pods/pod:1/route\n");
  Put("sys/fs/cgroup/pods/pod:1/route/memory.max", "max\n");
  Put("sys/fs/cgroup/pods/pod:1/memory.max", "4294967296\n");
  Put("sys/fs/cgroup/pods/memory.max", "8589934592\n");
  Put("sys/fs/cgroup/pods/other/memory.max", "1000\n");
  EXPECT_EQ(Limit(), 4294967296);
}

TEST_F(ContainerMemoryTest, InVersionOneAContainersGroupIsAtTheTop) {
  Put("proc/self/cgroup", "5:cpu,cpuacct:/docker/abc\n4:memory:/docker/abc\n");
  Put("sys/fs/cgroup/memory/memory.limit_in_bytes", "1073741824\n");
  EXPECT_EQ(Limit(), 1073741824);
}

}  // namespace
}  // namespace misa::training
