#include "services/gateway/backends.h"

#include <utility>

#include "absl/time/clock.h"

#include "common/server/mesh.h"
#include "misa/v1/monitoring.pb.h"

namespace misa::gateway {

Backends::Backends(const ServiceConfig& config) {
  for (const std::string_view name : kBackendServices) {
    clients_.emplace(rpc::ApiOf(name), ConnectToPeer(config, name));
  }
}

std::vector<const rpc::Method*> Backends::Methods() {
  std::vector<const rpc::Method*> methods;
  for (const std::string_view name : kBackendServices) {
    const auto& api = rpc::FindApi(rpc::ApiOf(name));
    for (int i = 0; i < api.method_count(); ++i) methods.push_back(api.method(i));
  }
  return methods;
}

absl::StatusOr<std::unique_ptr<rpc::ClientStream>> Backends::Start(
    const rpc::Call& call, const rpc::Method& method) const {
  const absl::StatusOr<rpc::Client>& client = clients_.find(method.service()->full_name())->second;
  ABSL_RETURN_IF_ERROR(client.status());
  return client->Start(call, method);
}

absl::Status Backends::Forward(const rpc::Method& method, const rpc::Call& call,
                               rpc::ByteStream& caller) const {
  ABSL_ASSIGN_OR_RETURN(const std::unique_ptr<rpc::ClientStream> backend, Start(call, method));
  if (method.client_streaming()) {
    while (std::optional<std::string> request = caller.Read()) {
      if (!backend->Write(*std::move(request)).ok()) break;  // Its answer will say why.
    }
    backend->CloseWrites(std::nullopt);
  } else {
    std::optional<std::string> request = caller.Read();
    if (!request) return absl::CancelledError("The call ended before its request.");
    backend->CloseWrites(std::move(request));
  }
  while (std::optional<std::string> response = backend->Read()) {
    ABSL_RETURN_IF_ERROR(caller.Write(*std::move(response)));
  }
  return backend->Finish();
}

std::map<std::string, bool> Backends::CheckHealth() const {
  std::map<std::string, bool> serving;
  for (const auto& [api, client] : clients_) {
    if (client.ok()) serving[client->service()] = client->CheckHealth().ok();
  }
  return serving;
}

std::vector<std::string> Backends::ReadMetrics() const {
  const rpc::Method& method = rpc::FindMethod<v1::ReadMetricsRequest, v1::ReadMetricsResponse>(
      "misa.v1.MonitoringService", rpc::Kind::kUnary);
  std::vector<std::string> texts;
  for (const auto& [api, client] : clients_) {
    if (!client.ok()) continue;
    v1::ReadMetricsResponse response;
    // A service that is down shows as the absence of its series.
    client
        ->Exchange({.deadline = absl::Now() + absl::Seconds(1)}, method, v1::ReadMetricsRequest(),
                   response,
                   [&] {
                     texts.push_back(response.text());
                     return absl::OkStatus();
                   })
        .IgnoreError();
  }
  return texts;
}

}  // namespace misa::gateway
