// The services of the mesh, and how one reaches another.

#ifndef MISA_COMMON_SERVER_MESH_H_
#define MISA_COMMON_SERVER_MESH_H_

#include <array>
#include <string_view>

#include "common/base/status.h"
#include "common/rpc/client.h"
#include "common/server/config.h"

namespace misa {

// The services behind the gateway, from the bottom up. Each calls only those before it.
inline constexpr auto kBackendServices = std::to_array<std::string_view>(
    {"ingestion", "habitat", "route", "memory", "anomaly", "story"});

inline constexpr std::string_view kDefaultGatewayAddress = "127.0.0.1:50051";

// A client for a service further down. Fails if the environment gives no address for it.
absl::StatusOr<rpc::Client> ConnectToPeer(const ServiceConfig& config, std::string_view peer);

// A client that reaches a service through the gateway, with MISA_TOKEN. An empty `address` is
// MISA_ADDRESS, or else the default.
absl::StatusOr<rpc::Client> ConnectThroughGateway(std::string_view service,
                                                  std::string address = "");

}  // namespace misa

#endif  // MISA_COMMON_SERVER_MESH_H_
