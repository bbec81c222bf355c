#include "common/training/jobs.h"

#include "absl/synchronization/notification.h"

#include "common/training/checkpoint_folders.h"
#include "common/training/job_worker.h"
#include "tests/support/scratch_database.h"

namespace misa::training::jobs {
namespace {

using storage::Transaction;
using testing::Must;

class JobsTest : public testing::WithDatabase {
 protected:
  JobsTest() { Must(Migrate(*database)); }

  // Runs one of the functions under test in a transaction of its own.
  auto Do(auto function, const auto&... args) {
    return database->Write([&](Transaction& sql) { return function(sql, args...); });
  }
  std::string SubmitOrder(const Order& order = {"study"}) {
    return Must(Do(Submit, order, now)).id();
  }
  std::optional<Lease> ClaimNow(const Capacity& capacity = {}) {
    return Must(Do(Claim, capacity, now));
  }
  v1::Job::State StateOf(const std::string& id) { return Must(Do(Get, id)).state(); }

  absl::Time now = absl::UnixEpoch();
};

TEST_F(JobsTest, JobsAreLeasedOldestFirstWithTheirOrders) {
  const View view{absl::FromUnixSeconds(99), true};
  const std::string first = SubmitOrder({"a", 3, view, 5});
  SubmitOrder({"b"});
  const Lease lease = *ClaimNow();
  EXPECT_EQ(lease.job_id, first);
  EXPECT_EQ(lease.order.view, view);
  EXPECT_EQ(lease.order.seed, 5);
  EXPECT_EQ(ClaimNow()->order.view, View());
  EXPECT_FALSE(ClaimNow());
}

TEST_F(JobsTest, RepeatingAnOrderJoinsItsJobUnlessTheDataHaveChanged) {
  const std::string id = SubmitOrder({"a", 1});
  ClaimNow();
  EXPECT_EQ(SubmitOrder({"a", 1}), id);
  EXPECT_NE(SubmitOrder({"a", 2}), id);
}

TEST_F(JobsTest, ALapsedLeaseGoesToAnotherWorkerAndTheFirstCannotFinish) {
  const std::string id = SubmitOrder();
  const Lease first = *ClaimNow();
  now += kLeaseDuration / 2;
  Must(Do(Renew, first, 0.5, "fitting", now));
  now += kLeaseDuration / 2;
  EXPECT_FALSE(ClaimNow());
  now += kLeaseDuration;
  EXPECT_EQ(ClaimNow()->job_id, id);
  EXPECT_TRUE(absl::IsAborted(Do(Finish, first, Failure(absl::InternalError("")))));
}

TEST_F(JobsTest, AJobThatKeepsKillingItsWorkerFails) {
  const std::string id = SubmitOrder();
  for (int i = 0; i < kMaxAttempts; ++i, now += kLeaseDuration) EXPECT_TRUE(ClaimNow());
  EXPECT_FALSE(ClaimNow());
  EXPECT_EQ(Must(Do(Get, id)).error_reason(), "TRAINING_CRASHED");
}

TEST_F(JobsTest, CancellingOrRestartingTakesTheLeaseAway) {
  const std::string id = SubmitOrder();
  const Lease restarted = *ClaimNow();
  Must(Do(RestartAll, "study"));
  const Lease cancelled = *ClaimNow();
  EXPECT_TRUE(absl::IsAborted(Do(Renew, restarted, 0.0, "", now)));
  Must(Do(Cancel, id));
  EXPECT_TRUE(absl::IsAborted(Do(Renew, cancelled, 0.0, "", now)));
  EXPECT_EQ(StateOf(id), v1::Job::STATE_CANCELLED);
}

TEST_F(JobsTest, AJobForSeveralDevicesWaitsForEnoughAndHoldsUpNoOther) {
  const std::string wide = SubmitOrder({.study_id = "a", .device_count = 4});
  const std::string narrow = SubmitOrder({"a"});
  EXPECT_FALSE(ClaimNow({.device_count = 3, .is_trainer = true}));
  EXPECT_EQ(ClaimNow({.device_count = 3})->job_id, narrow);
  const Lease lease = *ClaimNow({.device_count = 4, .is_trainer = true});
  EXPECT_EQ(lease.job_id, wide);
  EXPECT_EQ(lease.order.device_count, 4);
}

TEST_F(JobsTest, AServerLeavesAJobToATrainerOnlyWhileThatIsThere) {
  SubmitOrder({.study_id = "a", .device_count = 2});
  Must(Do(AnnounceTrainer, 2, now));
  EXPECT_FALSE(ClaimNow({.device_count = 8}));
  now += kTrainerAbsence;
  EXPECT_TRUE(ClaimNow({.device_count = 8}));
}

TEST_F(JobsTest, CheckpointsOutliveACrashButNeitherOtherTracksNorADeletion) {
  SubmitOrder();
  const std::vector<Track> tracks = {{"a", {Fix{}}}};
  const std::vector<Track> moved = {{"a", {Fix{.place = {0, 1}}}}};
  const std::filesystem::path folder = CheckpointFolder(home, *ClaimNow(), tracks);
  Must(MakePrivateDirectory(folder));
  now += kLeaseDuration;
  Must(SweepCheckpoints(home, *database));
  const Lease second = *ClaimNow();
  EXPECT_TRUE(std::filesystem::exists(CheckpointFolder(home, second, tracks)));
  EXPECT_NE(CheckpointFolder(home, second, moved), folder);

  Must(Do(Release, second));
  Must(Do(RestartAll, "study"));
  Must(SweepCheckpoints(home, *database));
  EXPECT_FALSE(std::filesystem::exists(folder));
}

TEST_F(JobsTest, AWorkerThatShutsDownPutsItsJobBack) {
  const std::string id = SubmitOrder();
  {
    absl::Notification started;
    const JobWorker worker(*database,
                           [&](const Lease&, const Progress& progress, const std::stop_token&) {
                             started.Notify();
                             while (progress(0.5, "fitting").ok()) std::this_thread::yield();
                             return absl::CancelledError();
                           });
    started.WaitForNotification();
  }
  EXPECT_EQ(StateOf(id), v1::Job::STATE_QUEUED);
}

}  // namespace
}  // namespace misa::training::jobs
