#include "common/batching/batcher.h"

#include "absl/synchronization/notification.h"

#include "tests/support/status.h"

namespace misa {
namespace {

using Doubler = Batcher<int, int>;

// A batcher whose one worker is stuck in its first batch until Release().
class BatcherTest : public ::testing::Test {
 protected:
  BatcherTest() {
    batcher.emplace(Doubler::Options{.max_batch_size = 3, .max_queue_size = 4},
                    [this](const std::vector<int>& requests) {
                      if (batches.empty()) busy_.Notify();
                      batches.push_back(requests);
                      released_.WaitForNotification();
                      std::vector<Doubler::Result> results(requests.size());
                      std::ranges::transform(requests, results.begin(),
                                             [](int n) { return 2 * n; });
                      return results;
                    });
    Submit(0);
    busy_.WaitForNotification();
  }

  std::future<Doubler::Result> Submit(int request, const absl::Status& wanted = {}) {
    return batcher->Submit(request, [wanted] { return wanted; });
  }

  // Also shuts the batcher down, which must answer all that is queued.
  void Release() {
    released_.Notify();
    batcher.reset();
  }

  std::vector<std::vector<int>> batches;
  std::optional<Doubler> batcher;

 private:
  absl::Notification busy_;
  absl::Notification released_;
};

TEST_F(BatcherTest, JoinsWhatQueuedUpAndAnswersEachItsOwn) {
  std::array answers = {Submit(1), Submit(2), Submit(3), Submit(4)};
  Release();
  EXPECT_EQ(batches, (std::vector<std::vector<int>>{{0}, {1, 2, 3}, {4}}));
  for (int i = 0; i < 4; ++i) EXPECT_EQ(*answers[i].get(), 2 * (i + 1));
}

TEST_F(BatcherTest, AFullQueueRefusesAtOnce) {
  for (int i = 1; i <= 4; ++i) Submit(i);
  EXPECT_EQ(testing::Reason(Submit(5).get()), "OVERLOADED");
  Release();
}

TEST_F(BatcherTest, ARequestThatNobodyWaitsForIsNotComputed) {
  auto late = Submit(1, absl::DeadlineExceededError(""));
  auto timely = Submit(2);
  Release();
  EXPECT_TRUE(absl::IsDeadlineExceeded(late.get().status()));
  EXPECT_EQ(*timely.get(), 4);
  EXPECT_EQ(batches.back(), std::vector{2});
}

}  // namespace
}  // namespace misa
