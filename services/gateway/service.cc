#include "services/gateway/service.h"

#include <utility>

#include "absl/log/absl_log.h"
#include "absl/memory/memory.h"

#include "services/gateway/site.h"

namespace misa::gateway {

absl::StatusOr<std::unique_ptr<Service>> GatewayService::Create(const ServiceConfig& config) {
  ABSL_RETURN_IF_ERROR(MakeSecretIfMissing("MISA_TOKEN"));
  ABSL_ASSIGN_OR_RETURN(std::string token, SecretSetting("MISA_TOKEN"));
  ABSL_LOG_IF(INFO, !token.empty())
      << "To read the owner's token, run: " << TextSetting("MISA_COMMAND", "misa") << " token";
  ABSL_ASSIGN_OR_RETURN(PageSource site, OpenSite(SiteOptions::FromSettings()));
  auto service = absl::WrapUnique(new GatewayService(config, Access(std::move(token))));
  ABSL_ASSIGN_OR_RETURN(service->http_,
                        HttpServer::Start(TextSetting("MISA_HTTP_ADDRESS", "127.0.0.1:8080"),
                                          service->access_, service->backends_, std::move(site)));
  return service;
}

GatewayService::GatewayService(const ServiceConfig& config, Access access)
    : access_(std::move(access)), backends_(config) {}

void GatewayService::AddHandlers(rpc::Router& router) {
  for (const rpc::Method* method : Backends::Methods()) {
    router.Add(*method, std::bind_front(&Backends::Forward, &backends_, std::cref(*method)));
  }
}

}  // namespace misa::gateway
