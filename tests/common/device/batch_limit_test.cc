#include "common/device/batch_limit.h"

#include <vector>

#include "tests/support/status.h"

namespace misa {
namespace {

using ::testing::ElementsAre;

int simulated_minutes = 0;

// The part sizes that are tried for 1,000 items on a device that holds `room`.
std::vector<int> Attempts(BatchLimit& limit, int room, std::string_view outcome = "OK") {
  std::vector<int> sizes;
  EXPECT_EQ(testing::Reason(limit.Run(1000,
                                      [&](int size) {
                                        sizes.push_back(size);
                                        return size <= room ? absl::OkStatus()
                                                            : OutOfDeviceMemory("");
                                      })),
            outcome);
  return sizes;
}

TEST(BatchLimit, HalvesUntilItFitsAndGrowsBackAfterAQuietMinute) {
  BatchLimit limit({.batch_cap = 64},
                   [] { return absl::UnixEpoch() + absl::Minutes(simulated_minutes); });
  EXPECT_THAT(Attempts(limit, 20), ElementsAre(64, 32, 16));
  EXPECT_THAT(Attempts(limit, 1000), ElementsAre(16));
  for (const int expected : {32, 64, 64}) {
    ++simulated_minutes;
    EXPECT_THAT(Attempts(limit, 1000), ElementsAre(expected));
  }
}

TEST(BatchLimit, FailsOnlyWhenOneItemDoesNotFit) {
  BatchLimit limit({.batch_cap = 4});
  EXPECT_THAT(Attempts(limit, 0, "DEVICE_OUT_OF_MEMORY"), ElementsAre(4, 2, 1));
  EXPECT_THAT(Attempts(limit, 1), ElementsAre(1));
}

TEST(BatchLimit, DoesNotRepeatOtherErrors) {
  int call_count = 0;
  EXPECT_EQ(testing::Reason(BatchLimit({.batch_cap = 4})
                                .Run(4,
                                     [&](int) {
                                       ++call_count;
                                       return absl::ResourceExhaustedError("");
                                     })),
            "RESOURCE_EXHAUSTED");
  EXPECT_EQ(call_count, 1);
}

}  // namespace

}  // namespace misa
