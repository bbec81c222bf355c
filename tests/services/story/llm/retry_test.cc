#include "services/story/llm/retry.h"

#include "gtest/gtest.h"

namespace misa::story {
namespace {

std::optional<absl::Duration> DelayAfter(std::map<std::string, std::string> headers,
                                         int retries = 0, double jitter = 0) {
  return RetryDelay({.code = 429, .headers = std::move(headers)}, retries, jitter,
                    absl::FromUnixSeconds(60));
}

TEST(Retry, OnlyWhatMayPassIsRetriedUnlessTheServerKnowsBetter) {
  for (const int code : {0, 408, 409, 429, 500, 529}) EXPECT_TRUE(IsWorthRetrying({.code = code}));
  for (const int code : {307, 400, 401, 404, 413}) EXPECT_FALSE(IsWorthRetrying({.code = code}));
  EXPECT_FALSE(IsWorthRetrying({.code = 529, .headers = {{"x-should-retry", "false"}}}));
  EXPECT_TRUE(IsWorthRetrying({.code = 400, .headers = {{"x-should-retry", "true"}}}));
}

TEST(Retry, TheDelayDoublesUpToEightSecondsLessItsJitter) {
  EXPECT_EQ(DelayAfter({}), absl::Milliseconds(500));
  EXPECT_EQ(DelayAfter({}, 2), absl::Seconds(2));
  EXPECT_EQ(DelayAfter({}, 9), absl::Seconds(8));
  EXPECT_EQ(DelayAfter({}, 9, 1), absl::Seconds(6));
}

TEST(Retry, TheServersOwnDelayIsObeyedUpToAMinute) {
  EXPECT_EQ(DelayAfter({{"retry-after", "3"}}), absl::Seconds(3));
  EXPECT_EQ(DelayAfter({{"retry-after", "3"}, {"retry-after-ms", "20"}}), absl::Milliseconds(20));
  EXPECT_EQ(DelayAfter({{"retry-after", "Thu, 01 Jan 1970 00:01:30 GMT"}}), absl::Seconds(30));
  EXPECT_EQ(DelayAfter({{"retry-after", "61"}}), std::nullopt);
  for (const char* nonsense : {"soon", "-1", "nan"}) {
    EXPECT_EQ(DelayAfter({{"retry-after", nonsense}}), absl::Milliseconds(500));
  }
}

}  // namespace
}  // namespace misa::story
