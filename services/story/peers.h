#ifndef MISA_SERVICES_STORY_PEERS_H_
#define MISA_SERVICES_STORY_PEERS_H_

#include <optional>

#include "common/rpc/client.h"

namespace misa::story {

// The services below this one. One that the mesh runs without is absent, and any may be down.
struct Peers {
  rpc::Client ingestion;
  std::optional<rpc::Client> habitat;
  std::optional<rpc::Client> route;
  std::optional<rpc::Client> memory;
  std::optional<rpc::Client> anomaly;
};

}  // namespace misa::story

#endif  // MISA_SERVICES_STORY_PEERS_H_
