#include <map>

#include "misa/v1/ingestion.pb.h"
#include "misa/v1/route.pb.h"
#include "services/gateway/access/arrival.h"
#include "services/gateway/access/policy.h"
#include "services/gateway/access/subjects.h"
#include "services/gateway/public/rate_limiter.h"
#include "services/gateway/public/reply_cache.h"
#include "tests/support/status.h"

namespace misa::gateway {
namespace {

using ::testing::ElementsAre;
using testing::Must;
using testing::Reason;

absl::Time Second(double count) { return absl::UnixEpoch() + absl::Seconds(count); }

TEST(Policy, AMethodWithNoRoleIsRefusedEvenToTheOwner) {
  EXPECT_EQ(Reason(CheckMethod(Caller::ServerOwner(), {.open_to_public = true})),
            "NO_ROLE_DECLARED");
}

TEST(Policy, AContributorIsBelowAViewerThoughItsNumberIsTheHighest) {
  const Caller caller{.name = "a",
                      .roles = {{kAllStudies, v1::ROLE_CONTRIBUTOR}, {"1", v1::ROLE_VIEWER}}};
  EXPECT_EQ(caller.RoleIn("1"), v1::ROLE_VIEWER);
  EXPECT_EQ(caller.RoleIn("2"), v1::ROLE_CONTRIBUTOR);
  EXPECT_FALSE(IsAllowedEverywhere(caller, {.role = v1::ROLE_CONTRIBUTOR}));
  EXPECT_FALSE(Includes(v1::ROLE_OWNER, static_cast<v1::Role>(9)));
  EXPECT_FALSE(Includes(static_cast<v1::Role>(9), v1::ROLE_CONTRIBUTOR));
}

TEST(Subjects, AreFoundInEveryPartOfARequest) {
  v1::BatchForecastRoutesRequest batch;
  EXPECT_TRUE(SubjectsOf(batch).open_ended);
  batch.add_requests()->set_study("a");
  batch.add_requests()->set_study("b");
  EXPECT_THAT(SubjectsOf(batch).names, ElementsAre("a", "b"));
  EXPECT_FALSE(SubjectsOf(batch).open_ended);
  batch.add_requests();
  EXPECT_TRUE(SubjectsOf(batch).open_ended);
}

TEST(Arrival, AnotherSiteOrAProxyIsNotLocal) {
  const auto is_local = [](const std::string& address, std::map<std::string, std::string> headers) {
    headers.emplace("host", "localhost:8080");
    return HttpArrival(address, "http", [&](const char* name) { return headers[name]; }).is_local;
  };
  EXPECT_TRUE(is_local("127.0.0.1", {{"origin", "http://localhost:8080"}}));
  EXPECT_TRUE(is_local("::1", {{"host", "[::1]:8080"}}));
  EXPECT_TRUE(is_local("::ffff:127.0.0.1", {}));
  EXPECT_FALSE(is_local("192.0.2.7", {}));
  EXPECT_FALSE(is_local("", {}));
  EXPECT_FALSE(is_local("127.0.0.1", {{"host", "127.0.0.1.example.org"}}));
  EXPECT_FALSE(is_local("127.0.0.1", {{"origin", "http://localhost:3000"}}));
  EXPECT_FALSE(is_local("127.0.0.1", {{"origin", "null"}}));
  EXPECT_FALSE(is_local("127.0.0.1", {{"sec-fetch-site", "cross-site"}}));
  EXPECT_FALSE(is_local("127.0.0.1", {{"x-forwarded-for", "192.0.2.7"}}));
}

TEST(ClientAddresses, BelieveOnlyWhatATrustedProxyAdded) {
  const ClientAddresses addresses = Must(ClientAddresses::Create("127.0.0.1, 10.0.0.1"));
  const auto key = [&](const std::string& peer, const std::string& forwarded_for = "") {
    return addresses.KeyOf({.peer = peer, .forwarded_for = forwarded_for});
  };
  EXPECT_EQ(key("192.0.2.1", "192.0.2.9"), key("192.0.2.1"));
  EXPECT_EQ(key("::ffff:127.0.0.1", "192.0.2.9, 192.0.2.1, 10.0.0.1"), key("192.0.2.1"));
  EXPECT_NE(key("::ffff:192.0.2.1"), key("::ffff:192.0.2.2"));
  EXPECT_EQ(key("2001:db8:0:1::1"), key("2001:db8:0:1::2"));
  EXPECT_NE(key("2001:db8:0:1::1"), key("2001:db8:0:2::1"));
}

TEST(ClientAddresses, TrustARangeUpToItsEdges) {
  const ClientAddresses addresses = Must(ClientAddresses::Create("172.16.0.0/12, fd00::/8"));
  const auto is_trusted = [&](const std::string& peer) {
    return addresses.KeyOf({.peer = peer, .forwarded_for = "192.0.2.9"}) ==
           addresses.KeyOf({.peer = "192.0.2.9"});
  };
  for (const char* peer : {"172.16.0.0", "172.31.255.255", "::ffff:172.20.0.1", "fd12::1"}) {
    EXPECT_TRUE(is_trusted(peer)) << peer;
  }
  for (const char* peer : {"172.15.255.255", "172.32.0.0", "ac10::1", "253.0.0.1", ""}) {
    EXPECT_FALSE(is_trusted(peer)) << peer;
  }
  for (const char* text : {"proxy", "proxy/8", "10.0.0.0/", "10.0.0.0/33", "0.0.0.0/0"}) {
    EXPECT_EQ(Reason(ClientAddresses::Create(text)), "INVALID_SETTING") << text;
  }
}

// How many calls in a row the client is allowed.
int Allowance(RateLimiter& limiter, const std::string& client, absl::Time now) {
  int count = 0;
  for (; count < 1000 && limiter.Enter(client, now).ok(); ++count) {
    limiter.Leave(client, absl::ZeroDuration());
  }
  return count;
}

TEST(RateLimiter, RefillsEachClientsOwnAllowanceUpToItsSavings) {
  RateLimiter limiter({.calls_per_second = 2, .saving_time = absl::Seconds(10)});
  EXPECT_EQ(Allowance(limiter, "a", Second(0)), 20);
  EXPECT_EQ(Allowance(limiter, "b", Second(0)), 20);
  EXPECT_EQ(Allowance(limiter, "a", Second(3)), 6);
  EXPECT_EQ(Allowance(limiter, "a", Second(1000)), 20);
}

TEST(RateLimiter, ChargesForSlowWork) {
  RateLimiter limiter({.calls_per_second = 1, .saving_time = absl::Seconds(10)});
  EXPECT_EQ(Reason(limiter.Enter("a", Second(0))), "OK");
  limiter.Leave("a", absl::Seconds(1));
  EXPECT_EQ(Allowance(limiter, "a", Second(11)), 0);
  EXPECT_EQ(Allowance(limiter, "a", Second(12)), 1);
}

TEST(RateLimiter, LimitsOpenCallsForEachClientAndForAll) {
  RateLimiter limiter({.max_open_per_client = 1, .max_open = 2});
  EXPECT_EQ(Reason(limiter.Enter("a", Second(0))), "OK");
  EXPECT_EQ(Reason(limiter.Enter("a", Second(0))), "RATE_LIMITED");
  EXPECT_EQ(Reason(limiter.Enter("b", Second(0))), "OK");
  EXPECT_EQ(Reason(limiter.Enter("c", Second(0))), "RATE_LIMITED");
  limiter.Leave("a", absl::ZeroDuration());
  EXPECT_EQ(Reason(limiter.Enter("c", Second(0))), "OK");
}

TEST(RateLimiter, MakesRoomOnlyByForgettingClientsThatOweNothing) {
  RateLimiter limiter({.calls_per_second = 1, .saving_time = absl::Seconds(10), .max_clients = 1});
  EXPECT_EQ(Allowance(limiter, "a", Second(0)), 10);
  EXPECT_EQ(Allowance(limiter, "b", Second(5)), 0);
  EXPECT_EQ(Allowance(limiter, "b", Second(10)), 10);
}

TEST(ReplyCache, KeepsAReplyForItsLife) {
  ReplyCache cache({.life = absl::Seconds(30)});
  cache.Store("k", {"a", "b"}, cache.generation(), Second(0));
  EXPECT_THAT(cache.Find("k", Second(29)), ::testing::Pointee(ElementsAre("a", "b")));
  EXPECT_EQ(cache.Find("k", Second(30)), nullptr);
  cache.Store("k", {"c"}, cache.generation(), Second(30));
  EXPECT_THAT(cache.Find("k", Second(31)), ::testing::Pointee(ElementsAre("c")));
}

TEST(ReplyCache, DoesNotKeepAReplyThatWasAskedForBeforeItWasCleared) {
  ReplyCache cache({});
  const int64_t generation = cache.generation();
  cache.Clear();
  cache.Store("k", {"stale"}, generation, Second(0));
  EXPECT_EQ(cache.Find("k", Second(0)), nullptr);
}

TEST(ReplyCache, DropsTheOldestToStayWithinItsSize) {
  ReplyCache cache({.max_bytes = 3000});
  for (const char* key : {"a", "b", "c"}) cache.Store(key, {std::string(1000, 'x')}, 0, Second(0));
  cache.Store("huge", {std::string(3000, 'x')}, 0, Second(0));
  EXPECT_LE(cache.size_bytes(), 3000);
  EXPECT_EQ(cache.Find("a", Second(0)), nullptr);
  EXPECT_NE(cache.Find("b", Second(0)), nullptr);
  EXPECT_EQ(cache.Find("huge", Second(0)), nullptr);
}

}  // namespace
}  // namespace misa::gateway
