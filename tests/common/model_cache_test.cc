#include "common/training/model_cache.h"

#include <atomic>
#include <future>
#include <thread>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/synchronization/notification.h"

#include "tests/support/status.h"

namespace misa::training {
namespace {

using testing::Must;
using testing::Reason;

// A model here is the name of its study.
class ModelCacheTest : public ::testing::Test {
 protected:
  using Model = std::shared_ptr<const std::string>;
  using Loading = absl::StatusOr<ModelCache::Loaded>;

  absl::StatusOr<Model> TryGet(const std::string& study, int64_t bytes,
                               absl::FunctionRef<absl::Status()> read) {
    const auto load = [&]() -> Loading {
      ++load_count;
      ABSL_RETURN_IF_ERROR(read());
      return ModelCache::Loaded{std::make_shared<std::string>(study), bytes};
    };
    ABSL_ASSIGN_OR_RETURN(const auto model, cache.Get({.study_id = study}, load));
    return std::static_pointer_cast<const std::string>(model);
  }

  Model Get(const std::string& study, int64_t bytes = 40) {
    return Must(TryGet(study, bytes, [] { return absl::OkStatus(); }));
  }

  // Returns once the load has begun. It ends with `outcome` when `finish` is notified.
  std::future<absl::StatusOr<Model>> BeginLoad(const std::string& study,
                                               const absl::Status& outcome = absl::OkStatus()) {
    auto model = std::async(std::launch::async, [this, study, outcome] {
      return TryGet(study, 40, [&] {
        begun_.Notify();
        finish.WaitForNotification();
        return outcome;
      });
    });
    begun_.WaitForNotification();
    return model;
  }

  std::string Held() const {
    std::string held;
    for (const std::string study : {"a", "b", "c", "d"}) {
      if (cache.Holds(study)) held += study;
    }
    return held;
  }

  static double Gauge(const std::string& name) {
    for (const prometheus::MetricFamily& family : metrics::All()->Collect()) {
      if (family.name == name) return family.metric.at(0).gauge.value;
    }
    return -1;
  }

  void DropAll() {
    cache.DropIf([](const ModelCache::Resident&) { return true; });
  }

  ModelCache cache{"test", 100};
  std::atomic<int> load_count = 0;
  absl::Notification finish;

 private:
  absl::Notification begun_;
};

TEST_F(ModelCacheTest, TheLongestUnusedLeavesFirst) {
  for (const std::string study : {"a", "b", "a", "c"}) EXPECT_EQ(*Get(study), study);
  EXPECT_EQ(Held(), "ac");
  EXPECT_EQ(load_count, 3);
  EXPECT_EQ(cache.departure_count(), 1);
}

TEST_F(ModelCacheTest, TheBudgetCountsBytesAndNotModels) {
  for (const std::string study : {"a", "b", "c", "d"}) Get(study, 25);
  EXPECT_EQ(Held(), "abcd");
  Get("large", 60);
  EXPECT_EQ(Held(), "d");
  EXPECT_EQ(Gauge("misa_models_loaded"), 2);
  EXPECT_EQ(Gauge("misa_model_memory_bytes"), 85);
}

TEST_F(ModelCacheTest, AModelOverTheBudgetStaysAloneUntilTheNext) {
  Get("a");
  Get("b", 500);
  EXPECT_EQ(Held(), "b");
  Get("c");
  EXPECT_EQ(Held(), "c");
}

TEST_F(ModelCacheTest, AModelThatHasLeftLivesForAsLongAsARequestHoldsIt) {
  Model in_use = Get("a");
  const std::weak_ptr<const std::string> watched = in_use;
  Get("b", 100);
  EXPECT_EQ(Held(), "b");
  EXPECT_EQ(*in_use, "a");
  in_use.reset();
  EXPECT_TRUE(watched.expired());
}

TEST_F(ModelCacheTest, AFailedLoadEvictsNothingAndIsTriedAgain) {
  Get("a", 100);
  EXPECT_EQ(Reason(TryGet("b", 40, [] { return NotFound("NO_FILE", ""); })), "NO_FILE");
  EXPECT_EQ(Held(), "a");
  EXPECT_EQ(*Get("b"), "b");
}

TEST_F(ModelCacheTest, CallersOfOneModelShareALoadAndHoldUpNoOthers) {
  auto first = BeginLoad("a");
  auto second = std::async(std::launch::async, [this] { return Get("a"); });
  EXPECT_EQ(*Get("b", 100), "b");
  EXPECT_EQ(*Get("c", 100), "c");
  finish.Notify();
  EXPECT_EQ(Must(first.get()), second.get());
  EXPECT_EQ(load_count, 3);
  EXPECT_EQ(Held(), "a");
}

// The first caller's deadline, say, is no reason to fail the second.
TEST_F(ModelCacheTest, ACallerThatWaitedForAFailedLoadMakesItsOwn) {
  auto first = BeginLoad("a", absl::DeadlineExceededError(""));
  auto second = std::async(std::launch::async, [this] { return Get("a"); });
  finish.Notify();
  EXPECT_FALSE(first.get().ok());
  EXPECT_EQ(*second.get(), "a");
  EXPECT_EQ(Gauge("misa_model_memory_bytes"), 40);
}

TEST_F(ModelCacheTest, AModelDroppedWhileItLoadsIsDeliveredAndNotKept) {
  auto model = BeginLoad("a");
  DropAll();
  finish.Notify();
  EXPECT_EQ(*Must(model.get()), "a");
  EXPECT_EQ(Held(), "");
  EXPECT_EQ(Gauge("misa_model_memory_bytes"), 0);
}

TEST_F(ModelCacheTest, AmidLoadsFailuresAndDropsEachGetsItsOwnModelWithinTheBudget) {
  const auto churn = [this](int stride) {
    for (int step = 0; step < 500; ++step) {
      const int number = step * stride % 11;
      const std::string study = absl::StrCat(number);
      const bool fails = step % 7 == 0;
      const absl::StatusOr<Model> model = TryGet(study, 5 + 5 * number, [&] {
        std::this_thread::yield();
        return fails ? absl::DataLossError("") : absl::OkStatus();
      });
      EXPECT_TRUE(model.ok() ? **model == study : fails);
      if (step % 20 == 0) {
        EXPECT_LE(Gauge("misa_model_memory_bytes"), 100);
      }
      if (step % 97 == 0) DropAll();
    }
  };
  std::vector<std::jthread> threads;
  for (int stride = 1; stride <= 8; ++stride) threads.emplace_back(churn, stride);
  threads.clear();
  DropAll();
  EXPECT_EQ(Gauge("misa_model_memory_bytes"), 0);
}

}  // namespace
}  // namespace misa::training
