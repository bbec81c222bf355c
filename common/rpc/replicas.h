// How calls are spread over the replicas of a service. gRPC does the work, and this says how.
//
// A replica set is an address with one of gRPC's schemes for several hosts: "dns:///route:50051",
// or a fixed list such as "ipv4:10.0.0.1:50051,10.0.0.2:50051".

#ifndef MISA_COMMON_RPC_REPLICAS_H_
#define MISA_COMMON_RPC_REPLICAS_H_

#include <string>
#include <string_view>
#include <vector>

#include "absl/time/time.h"

#include "common/rpc/methods.h"

namespace misa::rpc {

// A machine that vanishes closes no connection, so callers ping, and give up on a silent replica.
inline constexpr absl::Duration kPingInterval = absl::Seconds(1);
inline constexpr absl::Duration kPingTimeout = absl::Seconds(3);

// gRPC asks DNS again only when a connection ends, so replicas end theirs at this age. The calls
// that are running go on for as long as they like.
inline constexpr absl::Duration kMaxConnectionAge = absl::Seconds(15);

bool IsReplicaSet(std::string_view address);

// Makes "host:port" stand for all the host's addresses. Any other kind of address stays as it is.
std::string AsReplicaSet(std::string_view address);

// The "ip:port" of each replica as of now, in order. Empty if the address is no replica set, or if
// DNS does not know it. It may block.
std::vector<std::string> ListReplicas(std::string_view address);

// Whether a call may be sent again when there is no telling if it arrived.
bool OnlyReads(const Method& method);

// gRPC's service config for callers of `api`: take the healthy replicas in turn, and repeat a read
// once if its replica is lost before it begins to answer.
std::string BalancingConfig(std::string_view api);

}  // namespace misa::rpc

#endif  // MISA_COMMON_RPC_REPLICAS_H_
