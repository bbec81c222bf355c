#include "services/gateway/backends.h"

#include <utility>

#include "absl/time/clock.h"

#include "common/server/mesh.h"

namespace misa::gateway {
namespace {

// Nothing if the service does not answer within a second.
template <typename Response, typename Request>
std::optional<Response> AskMonitoring(const rpc::Client& client) {
  Response response;
  const absl::Status status = client.Exchange(
      {.deadline = absl::Now() + absl::Seconds(1)},
      rpc::FindMethod<Request, Response>(rpc::ApiOf("monitoring"), rpc::Kind::kUnary), Request(),
      response, [] { return absl::OkStatus(); });
  return status.ok() ? std::optional(std::move(response)) : std::nullopt;
}

}  // namespace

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

std::vector<v1::ServiceState> Backends::Describe() const {
  std::vector<v1::ServiceState> states;
  for (const auto& [api, client] : clients_) {
    if (!client.ok()) continue;
    const auto response =
        AskMonitoring<v1::DescribeServicesResponse, v1::DescribeServicesRequest>(*client);
    v1::ServiceState& state = states.emplace_back();
    if (response && !response->services().empty()) state = response->services(0);
    state.set_name(client->service());
  }
  return states;
}

std::vector<std::string> Backends::ReadMetrics() const {
  std::vector<std::string> texts;
  for (const auto& [api, client] : clients_) {
    if (!client.ok()) continue;
    // A service that is down shows as the absence of its series.
    if (const auto response =
            AskMonitoring<v1::ReadMetricsResponse, v1::ReadMetricsRequest>(*client)) {
      texts.push_back(response->text());
    }
  }
  return texts;
}

}  // namespace misa::gateway
