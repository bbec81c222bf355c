// What a call's connection and headers say of where it comes from.

#ifndef MISA_SERVICES_GATEWAY_ACCESS_ARRIVAL_H_
#define MISA_SERVICES_GATEWAY_ACCESS_ARRIVAL_H_

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/status.h"
#include "common/rpc/call.h"
#include "common/rpc/peer.h"

namespace misa::gateway {

struct Arrival {
  // Nothing without an authorization header. Empty if that holds anything but a bearer token.
  std::optional<std::string> token;

  // Whether it comes from a program on this machine, or from a page of this gateway. A loopback
  // address is not enough: a browser also sends what another site asks it to, under that site's
  // Origin or Host, and a proxy passes on what other machines send.
  bool is_local = false;

  std::string peer;           // The IP address that connected. Empty for a Unix socket.
  std::string forwarded_for;  // Anybody can write it, so it counts only from a trusted proxy.
};

// `scheme` is "http" or "https".
Arrival HttpArrival(const std::string& peer, std::string_view scheme,
                    const rpc::HeaderLookup& header);
Arrival GrpcArrival(const rpc::Peer& peer);

// Tells clients apart, for their rate limits.
class ClientAddresses {
 public:
  // `trusted_proxies` lists IP addresses and ranges such as 10.0.0.0/8, with commas between them.
  static absl::StatusOr<ClientAddresses> Create(std::string_view trusted_proxies);

  // A key for the nearest address that is not a trusted proxy's. All of an IPv6 /64 get one key,
  // since one subscriber commonly has that many.
  std::string KeyOf(const Arrival& arrival) const;

 private:
  struct Range {
    std::string address;   // In binary.
    size_t bit_count = 0;  // How much of it counts.
  };

  bool IsTrusted(std::string_view address) const;

  std::vector<Range> trusted_;
};

}  // namespace misa::gateway

#endif  // MISA_SERVICES_GATEWAY_ACCESS_ARRIVAL_H_
