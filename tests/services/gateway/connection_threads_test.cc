#include "services/gateway/connection_threads.h"

#include <atomic>
#include <latch>

#include "absl/synchronization/notification.h"
#include "gtest/gtest.h"

namespace misa::gateway {
namespace {

TEST(ConnectionThreads, ServesSoManyAtOnceLetsAsManyWaitAndTurnsTheRestAway) {
  constexpr int kCount = 8;
  ConnectionThreads threads(kCount);
  std::latch all_busy(kCount);
  absl::Notification hang_up;
  std::atomic<int> later_count = 0;
  const auto stay = [&] {
    all_busy.count_down();
    hang_up.WaitForNotification();
  };
  const auto come_later = [&] { ++later_count; };

  for (int i = 0; i < kCount; ++i) EXPECT_TRUE(threads.Add(stay));
  all_busy.wait();
  EXPECT_TRUE(threads.IsCrowded());
  for (int i = 0; i < kCount; ++i) EXPECT_TRUE(threads.Add(come_later));
  EXPECT_FALSE(threads.Add(come_later));
  EXPECT_EQ(later_count, 0);

  hang_up.Notify();
  threads.Join();
  EXPECT_EQ(later_count, kCount);
  EXPECT_FALSE(threads.IsCrowded());
  EXPECT_TRUE(threads.Add(come_later));
  threads.Join();
  EXPECT_EQ(later_count, kCount + 1);
}

}  // namespace
}  // namespace misa::gateway
