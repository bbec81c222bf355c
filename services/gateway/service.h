#ifndef MISA_SERVICES_GATEWAY_SERVICE_H_
#define MISA_SERVICES_GATEWAY_SERVICE_H_

#include <memory>

#include "common/server/service.h"
#include "services/gateway/backends.h"
#include "services/gateway/door.h"
#include "services/gateway/http_server.h"
#include "services/gateway/open_requests.h"

namespace misa::gateway {

// The mesh's front. It has no handler per method: the protos say what to relay, and to whom.
class GatewayService final : public Service {
 public:
  static absl::StatusOr<std::unique_ptr<Service>> Create(const ServiceConfig& config);

  void AddHandlers(rpc::Router& router) override;
  rpc::Gate MakeGate(const ServiceConfig& config) const override;
  std::vector<v1::ServiceState> DescribePeers() const override { return backends_.Describe(); }
  void Drain(absl::Time deadline) override { http_->Drain(deadline); }

 private:
  GatewayService(const ServiceConfig& config, const rpc::Client& ingestion)
      : backends_(config, ingestion) {}

  // Takes one gRPC call through the door.
  absl::Status Forward(const rpc::Method& method, const rpc::Call& call, rpc::ByteStream& caller);

  const Backends backends_;
  std::unique_ptr<Door> door_;
  OpenRequests grpc_calls_;
  std::unique_ptr<HttpServer> http_;
};

}  // namespace misa::gateway

#endif  // MISA_SERVICES_GATEWAY_SERVICE_H_
