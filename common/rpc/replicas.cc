#include "common/rpc/replicas.h"

#include <netdb.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "absl/strings/substitute.h"

#include "misa/v1/annotations.pb.h"

namespace misa::rpc {
namespace {

constexpr std::string_view kDnsScheme = "dns:///";

// Health is asked for by the API's name, since a dead replica's IP address may pass to another
// service before its callers have asked DNS again.
constexpr char kBalancingConfig[] = R"({
  "loadBalancingConfig": [{"round_robin": {}}],
  "healthCheckConfig": {"serviceName": "$1"},
  "methodConfig": [{
    "name": [$0],
    "retryPolicy": {"maxAttempts": 2, "retryableStatusCodes": ["UNAVAILABLE"],
                    "initialBackoff": "0.02s", "maxBackoff": "0.02s", "backoffMultiplier": 1}
  }]
})";

bool ConsumeListScheme(std::string_view& address) {
  return absl::ConsumePrefix(&address, "ipv4:") || absl::ConsumePrefix(&address, "ipv6:");
}

std::vector<std::string> Resolve(std::string_view host_and_port) {
  const size_t colon = host_and_port.rfind(':');
  if (colon == std::string_view::npos) return {};
  const std::string host(
      absl::StripSuffix(absl::StripPrefix(host_and_port.substr(0, colon), "["), "]"));
  const std::string_view port = host_and_port.substr(colon);

  const addrinfo hints{.ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (getaddrinfo(host.c_str(), nullptr, &hints, &found) != 0) return {};
  const absl::Cleanup release = [found] { freeaddrinfo(found); };
  std::vector<std::string> v4;
  std::vector<std::string> v6;
  for (const addrinfo* entry = found; entry != nullptr; entry = entry->ai_next) {
    std::array<char, NI_MAXHOST> ip{};
    if (getnameinfo(entry->ai_addr, entry->ai_addrlen, ip.data(), ip.size(), nullptr, 0,
                    NI_NUMERICHOST) != 0) {
      continue;
    }
    if (entry->ai_family == AF_INET) {
      v4.push_back(absl::StrCat(ip.data(), port));
    } else {
      v6.push_back(absl::StrCat("[", ip.data(), "]", port));
    }
  }
  // A replica with an address of each family must not count twice.
  return v4.empty() ? v6 : v4;
}

}  // namespace

bool IsReplicaSet(std::string_view address) {
  return address.starts_with(kDnsScheme) || ConsumeListScheme(address);
}

std::string AsReplicaSet(std::string_view address) {
  const bool has_scheme =
      IsReplicaSet(address) || address.starts_with("unix:") || absl::StrContains(address, "://");
  return absl::StrCat(has_scheme ? "" : kDnsScheme, address);
}

std::vector<std::string> ListReplicas(std::string_view address) {
  std::vector<std::string> replicas;
  if (absl::ConsumePrefix(&address, kDnsScheme)) {
    replicas = Resolve(address);
  } else if (ConsumeListScheme(address)) {
    replicas = absl::StrSplit(address, ',', absl::SkipEmpty());
  }
  std::ranges::sort(replicas);
  replicas.erase(std::ranges::unique(replicas).begin(), replicas.end());
  return replicas;
}

bool OnlyReads(const Method& method) {
  if (KindOf(method) == Kind::kClientStream) return false;
  return method.options().GetExtension(v1::role) == v1::ROLE_VIEWER ||
         method.options().GetExtension(v1::http).has_get();
}

std::string BalancingConfig(std::string_view api) {
  std::vector<std::string> reads = {R"({"service": "grpc.health.v1.Health", "method": "Check"})"};
  const auto* service = google::protobuf::DescriptorPool::generated_pool()->FindServiceByName(api);
  for (int i = 0; service != nullptr && i < service->method_count(); ++i) {
    const Method& method = *service->method(i);
    if (!OnlyReads(method)) continue;
    reads.push_back(absl::Substitute(R"({"service": "$0", "method": "$1"})", api, method.name()));
  }
  return absl::Substitute(kBalancingConfig, absl::StrJoin(reads, ", "),
                          service == nullptr ? "" : api);
}

}  // namespace misa::rpc
