#include "tests/support/shared_training.h"

#include <sys/wait.h>

#include <algorithm>
#include <cmath>

#include "common/base/files.h"
#include "common/torch/ranks.h"
#include "common/torch/runtime.h"
#include "tests/support/status.h"

namespace misa::testing {
namespace {

using Networks = std::vector<Learned>;

// Enough for a gradient to reach every layer, since the last ones start at zero.
constexpr int kStepCount = 4;

class SharedTrainingTest : public ::testing::Test {
 protected:
  static Networks Learn(const Venue& venue) {
    return Must(LearnBriefly(kStepCount, venue, IgnoreProgress));
  }

  // Leaves a checkpoint of the first network's second step.
  void StopMidway() const {
    int call_count = 0;
    const auto stop = [&](double, std::string_view stage) {
      return stage == kTrainingStage && ++call_count == 3 ? absl::CancelledError()
                                                          : absl::OkStatus();
    };
    ASSERT_EQ(Reason(LearnBriefly(kStepCount, kept, stop)), "CANCELLED");
  }

  void ExpectGradientsWithinRounding(const Networks& seen) const {
    ASSERT_EQ(seen.size(), alone.size());
    const auto& expected = alone.front().last_gradients;
    ASSERT_FALSE(expected.empty());
    ASSERT_EQ(seen.front().last_gradients.size(), expected.size());
    for (size_t i = 0; i < expected.size(); ++i) {
      float largest = 0;
      for (const float value : expected[i]) largest = std::max(largest, std::abs(value));
      EXPECT_GT(largest, 0) << "parameter " << i;
      EXPECT_THAT(seen.front().last_gradients[i],
                  ::testing::Pointwise(::testing::FloatNear(1e-3 * largest), expected[i]))
          << "parameter " << i;
    }
  }

  void ExpectTheSameWeights(const Networks& seen) const {
    ASSERT_EQ(seen.size(), alone.size());
    for (size_t i = 0; i < seen.size(); ++i) EXPECT_TRUE(seen[i].weights == alone[i].weights);
  }

  const TemporaryDirectory directory = Must(TemporaryDirectory::Create());
  int resume_count = 0;
  Venue kept{.checkpoints = directory.path(), .on_resume = [this] { ++resume_count; }};
  const Networks alone = Learn({});
};

TEST_F(SharedTrainingTest, TwoGlooRanksGiveTheGradientsOfOneOnTheJoinedBatch) {
  ExpectGradientsWithinRounding(Learn({.rank_count = 2}));
}

TEST_F(SharedTrainingTest, SoDoRanksWithUnequalSharesThatGoOnFromACheckpoint) {
  StopMidway();
  kept.rank_count = 5;
  ExpectGradientsWithinRounding(Learn(kept));
  EXPECT_EQ(resume_count, 1);
}

TEST_F(SharedTrainingTest, AResumedTrainingSkipsWhatWasDoneAndEndsWithTheSameWeights) {
  StopMidway();
  int step_count = 0;
  ExpectTheSameWeights(Must(LearnBriefly(kStepCount, kept, [&](double, std::string_view stage) {
    step_count += stage == kTrainingStage ? 1 : 0;
    return absl::OkStatus();
  })));
  EXPECT_EQ(step_count, alone.size() * kStepCount - 2);
}

TEST_F(SharedTrainingTest, ADamagedCheckpointCountsAsNone) {
  StopMidway();
  const std::filesystem::path file = directory.path() / "network-0";
  std::filesystem::resize_file(file, std::filesystem::file_size(file) - 1);
  ExpectTheSameWeights(Learn(kept));
  EXPECT_EQ(resume_count, 0);
}

TEST_F(SharedTrainingTest, RanksThatMakeNoStepAreEndedAndLeaveNothing) {
  const Venue venue{.rank_count = 2, .scratch = directory.path(), .rank_timeout = {}};
  EXPECT_EQ(Reason(LearnBriefly(kStepCount, venue, IgnoreProgress)), "RANK_STALLED");
  EXPECT_EQ(waitpid(-1, nullptr, WNOHANG), -1);
  EXPECT_TRUE(std::filesystem::is_empty(directory.path()));
}

}  // namespace
}  // namespace misa::testing

// The ranks are copies of this program.
int main(int argc, char** argv) {
  const misa::ComputeLibrary torch = misa::TorchLibrary(nullptr);
  if (misa::IsRank(argc, argv)) misa::RunRank(argv, misa::testing::TeacherUnderTest(), torch);
  testing::InitGoogleMock(&argc, argv);
  return RUN_ALL_TESTS();
}
