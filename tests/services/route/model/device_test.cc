#include <ATen/Context.h>
#include <c10/core/CPUAllocator.h>

#include <atomic>
#include <cmath>
#include <vector>

#include "common/device/batch_limit.h"
#include "common/torch/runtime.h"
#include "services/route/model/network.h"
#include "tests/support/status.h"

namespace misa::route {
namespace {

// While it lives, Torch's CPU runs out of memory as a GPU does, for any tensor above a size.
class SmallMemory final : public c10::Allocator {
 public:
  explicit SmallMemory(size_t largest_bytes) : largest_bytes_(largest_bytes) {
    c10::SetCPUAllocator(this);
  }
  ~SmallMemory() override {
    c10::SetCPUAllocator(real_);
    BatchLimit::OfProcess().Reset(CpuProfile());
  }

  c10::DataPtr allocate(size_t size) override {
    refusal_count_ += size > largest_bytes_ ? 1 : 0;
    TORCH_CHECK_WITH(OutOfMemoryError, size <= largest_bytes_, "No room.");
    return real_->allocate(size);
  }
  c10::DeleterFnPtr raw_deleter() const override { return real_->raw_deleter(); }
  void copy_data(void* to, const void* from, size_t size) const override {
    real_->copy_data(to, from, size);
  }

  int refusal_count() const { return refusal_count_; }

 private:
  c10::Allocator* const real_ = c10::GetCPUAllocator();
  const size_t largest_bytes_;
  std::atomic<int> refusal_count_ = 0;
};

class OutOfMemoryTest : public ::testing::Test {
 protected:
  static constexpr size_t kRoomForTen = 10 * sizeof(Features::traits);

  OutOfMemoryTest() {
    UseOneTorchThread();
    examples.reserve(features.size());
    for (size_t i = 0; i < features.size(); ++i) {
      features[i].exists.fill(1);
      for (int a = 0; a < kAnalogueCount; ++a)
        features[i].traits[0][a] = features[i].futures[0][0][a] = std::sin(i + a);
      examples.push_back({.features = &features[i],
                          .allowed = features[i].exists,
                          .truth = {{{1}, {}}},
                          .weight = {1}});
    }
  }

  absl::StatusOr<Network> Train() const {
    ABSL_ASSIGN_OR_RETURN(const Learned learned, Network::Learn(examples, {.step_count = 30}, {}));
    return Network::FromWeights(learned.weights, "cpu");
  }

  std::vector<Features> features = std::vector<Features>(50);
  std::vector<Example> examples;
};

TEST_F(OutOfMemoryTest, ForecastsComeInSmallerBatchesAndStayTheSame) {
  const Network network = testing::Must(Train());
  const std::vector<Advice> expected = testing::Must(network.Advise(features));
  const SmallMemory memory(kRoomForTen);
  const std::vector<Advice> seen = testing::Must(network.Advise(features));
  EXPECT_EQ(memory.refusal_count(), 3);  // Of 50, 25 and 12.
  for (size_t i = 0; i < features.size(); ++i) {
    EXPECT_THAT(seen[i].chance,
                ::testing::Pointwise(::testing::FloatNear(1e-5), expected[i].chance));
  }
}

TEST_F(OutOfMemoryTest, TrainingGoesOnByAccumulatingGradients) {
  const SmallMemory memory(kRoomForTen);
  const Advice advice = testing::Must(testing::Must(Train()).Advise({features[0]})).front();
  EXPECT_GT(memory.refusal_count(), 0);
  // The truth lies to the east, so the analogues that go there must have gained.
  double expected_east = 0;
  for (int a = 0; a < kAnalogueCount; ++a)
    expected_east += advice.chance[a] * advice.knots[0][0][a];
  EXPECT_GT(expected_east, 0.7);
}

TEST_F(OutOfMemoryTest, NoRoomAtAllIsAnErrorThatPasses) {
  const Network network = testing::Must(Train());
  {
    const SmallMemory memory(100);
    EXPECT_EQ(testing::Reason(network.Advise(features)), "DEVICE_OUT_OF_MEMORY");
  }
  EXPECT_EQ(testing::Reason(network.Advise(features)), "OK");
}

// Torch has two implementations of an LSTM on the CPU, which round differently, as a GPU would.
TEST(ProbeNetwork, AnotherSoundImplementationPassesTheCheck) {
  UseOneTorchThread();
  const auto probe = [](std::string_view device, int batch_size) {
    at::globalContext().setUserEnabledMkldnn(device == "cpu");
    absl::StatusOr<std::vector<float>> results = ProbeNetwork("cpu", batch_size);
    at::globalContext().setUserEnabledMkldnn(true);
    return results;
  };
  for (const int batch_size : {32, 512}) {
    const double difference = testing::Must(CompareWithCpu(probe, "other", batch_size));
    EXPECT_GT(difference, 0);
    EXPECT_LT(difference, 1e-4);
  }
}

TEST(ProbeNetwork, ReportsADeviceThatTorchLacks) {
  EXPECT_EQ(testing::Reason(ProbeNetwork("cuda:99", 1)), "TORCH_FAILED");
}

}  // namespace

}  // namespace misa::route
