#include <set>

#include "misa/v1/ingestion.pb.h"
#include "services/gateway/access.h"
#include "services/gateway/backends.h"
#include "services/gateway/http_mapping.h"
#include "services/gateway/metrics_merge.h"
#include "tests/support/status.h"

namespace misa::gateway {
namespace {

using testing::Must;
using testing::Reason;

const rpc::Method& ReadTracks() {
  return *rpc::FindApi("misa.v1.IngestionService").FindMethodByName("ReadTracks");
}

TEST(Protos, EveryRpcDeclaresARoleAndARouteOfItsOwn) {
  std::set<std::string> paths;
  for (const rpc::Method* method : Backends::Methods()) {
    const v1::HttpRoute& route = RouteOf(*method);
    const std::string path = route.get() + route.post();
    EXPECT_NE(method->options().GetExtension(v1::role), v1::ROLE_UNSPECIFIED) << method->name();
    EXPECT_TRUE(path.starts_with("/v1/") && paths.insert(path).second) << method->name();
    EXPECT_FALSE(method->client_streaming() && method->server_streaming()) << method->name();
  }
}

TEST(Access, WithNoTokenOnlyThisMachineGetsIn) {
  const Access access("");
  EXPECT_EQ(Reason(access({"", true}, ReadTracks())), "OK");
  EXPECT_EQ(Reason(access({"", false}, ReadTracks())), "TOKEN_REQUIRED");
}

TEST(Access, WithATokenEverybodyNeedsIt) {
  const Access access("sesame");
  EXPECT_EQ(Reason(access({"sesame", false}, ReadTracks())), "OK");
  EXPECT_EQ(Reason(access({"", true}, ReadTracks())), "TOKEN_REQUIRED");
  EXPECT_EQ(Reason(access({"sesam", true}, ReadTracks())), "TOKEN_REQUIRED");
}

TEST(Access, AMethodWithNoRoleIsRefusedEvenToTheOwner) {
  EXPECT_EQ(Reason(Access("")({"", true}, *rpc::FindApi("misa.v1.MonitoringService").method(0))),
            "NO_ROLE_DECLARED");
}

TEST(Access, AnotherSiteOrAProxyIsNotLocal) {
  const auto is_local = [](const std::string& address, std::map<std::string, std::string> headers) {
    headers.emplace("Host", "localhost:8080");
    return IsLocalRequest(address, [&](const char* name) { return headers[name]; });
  };
  EXPECT_TRUE(is_local("127.0.0.1", {{"Origin", "http://localhost:8080"}}));
  EXPECT_TRUE(is_local("::1", {{"Host", "[::1]:8080"}}));
  EXPECT_TRUE(is_local("::ffff:127.0.0.1", {}));
  EXPECT_FALSE(is_local("192.0.2.7", {}));
  EXPECT_FALSE(is_local("127.0.0.1", {{"Host", "127.0.0.1.example.org"}}));
  EXPECT_FALSE(is_local("127.0.0.1", {{"Origin", "http://localhost:3000"}}));
  EXPECT_FALSE(is_local("127.0.0.1", {{"Sec-Fetch-Site", "cross-site"}}));
  EXPECT_FALSE(is_local("127.0.0.1", {{"X-Forwarded-For", "192.0.2.7"}}));
}

TEST(HttpMapping, QueryParametersAreTypedByTheProtoAndStayText) {
  const auto message = Must(ReadRequest(ReadTracks(), "",
                                        {{"study", R"(a","last_days":"9)"},
                                         {"animals", "007"},
                                         {"animals", "true"},
                                         {"slot_seconds", "60"},
                                         {"end_time", "1970-01-01T00:01:00Z"}}));
  const auto& request = google::protobuf::DynamicCastMessage<v1::ReadTracksRequest>(*message);
  EXPECT_EQ(request.study(), R"(a","last_days":"9)");
  EXPECT_THAT(request.animals(), ::testing::ElementsAre("007", "true"));
  EXPECT_EQ(request.slot_seconds(), 60);
  EXPECT_EQ(request.end_time().seconds(), 60);
}

TEST(HttpMapping, AMisspeltOrMistypedFieldIsRefused) {
  EXPECT_EQ(Reason(ReadRequest(ReadTracks(), "", {{"animal", "a"}})), "UNKNOWN_PARAMETER");
  EXPECT_EQ(Reason(ReadRequest(ReadTracks(), "", {{"last_days", "many"}})), "INVALID_JSON");
  EXPECT_EQ(Reason(ReadRequest(ReadTracks(), "", {{"study", "\xFF"}})), "INVALID_PARAMETER");
  EXPECT_EQ(Reason(ReadRequest(ReadTracks(), R"({"animal": "a"})", {})), "INVALID_JSON");
}

TEST(MergeMetrics, GivesEachFamilyOnce) {
  EXPECT_EQ(MergeMetrics({"# HELP a A.\n# TYPE a gauge\na{s=\"1\"} 1\n# TYPE b gauge\nb 3\n",
                          "# HELP a A.\n# TYPE a gauge\na{s=\"2\"} 2\n"}),
            "# HELP a A.\n# TYPE a gauge\na{s=\"1\"} 1\na{s=\"2\"} 2\n# TYPE b gauge\nb 3\n");
}

}  // namespace
}  // namespace misa::gateway
