// Many threads at once on each part that promises to be thread-safe. ThreadSanitizer watches these.

#include <atomic>
#include <thread>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/synchronization/notification.h"
#include "absl/time/clock.h"

#include "common/base/cache.h"
#include "common/base/metrics.h"
#include "common/base/worker.h"
#include "common/batching/batcher.h"
#include "tests/support/scratch_database.h"

namespace misa {
namespace {

using testing::Must;

constexpr int kThreadCount = 8;
constexpr int kCallCount = 400;

// The sanitizer sees a race only between calls that no lock happens to order. So the threads share
// no counter, and each lets the others in after every call.
void Contend(absl::FunctionRef<void(int)> call) {
  std::vector<std::jthread> threads;
  threads.reserve(kThreadCount);
  for (int first = 0; first < kThreadCount; ++first) {
    threads.emplace_back([call, first] {
      for (int i = first; i < kCallCount; i += kThreadCount) {
        call(i);
        absl::SleepFor(absl::Microseconds(200));
      }
    });
  }
}

TEST(Contention, ACacheGivesEachKeyItsValueWhileOthersEvictAndClear) {
  Cache<int> cache(3);
  Contend([&](int i) {
    const int key = i % 5;
    EXPECT_EQ(*Must(cache.Get(absl::StrCat(key), [&] { return std::make_shared<const int>(key); })),
              key);
    if (i % 50 == 0) cache.Clear();
  });
}

TEST(Contention, ABatcherAnswersEachCallerItsOwn) {
  using Doubler = Batcher<int, int>;
  Doubler batcher({.worker_count = 3, .max_batch_size = 4}, [](const std::vector<int>& requests) {
    std::vector<Doubler::Result> results;
    results.reserve(requests.size());
    for (const int request : requests) results.emplace_back(2 * request);
    return results;
  });
  Contend([&](int i) { EXPECT_EQ(Must(batcher.Submit(i, absl::OkStatus).get()), 2 * i); });
}

TEST(Contention, AWorkerMissesNothingThatWasRungFor) {
  Bell bell;
  std::atomic<int> due = 0;
  int done = 0;  // Only the worker touches it.
  absl::Notification all_done;
  const Worker worker("count", bell, [&](const std::stop_token&) {
    const int taken = due.exchange(0);
    done += taken;
    if (taken > 0 && done == kCallCount) all_done.Notify();
    return false;
  });
  Contend([&](int) {
    ++due;
    bell.Ring();
  });
  EXPECT_TRUE(all_done.WaitForNotificationWithTimeout(absl::Minutes(5)));
}

TEST(Contention, MetricsCountEveryCallWhileTheyAreRead) {
  Contend([](int i) {
    metrics::Counter("contended_total", "Calls.").Increment();
    if (i % 50 == 0) {
      const metrics::Collector passing([](metrics::Samples&) {});
      EXPECT_THAT(metrics::ToText(), ::testing::HasSubstr("contended_total"));
    }
  });
  EXPECT_EQ(metrics::Counter("contended_total", "Calls.").Value(), kCallCount);
}

class ContendedDatabaseTest : public testing::WithDatabase {};

TEST_F(ContendedDatabaseTest, ALockMakesAReadAndAWriteOneStep) {
  using storage::Transaction;
  Must(database->Migrate("n", {"CREATE TABLE n (n BIGINT); INSERT INTO n VALUES (0)"}));
  const auto read = [&] {
    return Must(database->Read([](Transaction& sql) { return sql.QueryRow("SELECT n FROM n"); }))
        ->Int(0);
  };
  Contend([&](int i) {
    EXPECT_GE(read(), 0);
    if (i % 4 != 0) return;
    const auto lock = Must(database->WaitForLock("n", absl::OkStatus));
    const int64_t next = read() + 1;
    Must(database->Stage(
        [&](Transaction& sql) { return sql.Execute("UPDATE n SET n = $1", next); }));
  });
  EXPECT_EQ(read(), kCallCount / 4);
}

}  // namespace
}  // namespace misa
