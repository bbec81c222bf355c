#include "common/server/service.h"

#include <csignal>
#include <exception>
#include <iostream>
#include <thread>

#include "absl/log/absl_log.h"
#include "absl/log/globals.h"
#include "absl/log/initialize.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "prometheus/exposer.h"

#include "common/base/metrics.h"
#include "common/base/stop_signal.h"
#include "common/device/device_metrics.h"
#include "common/server/monitoring.h"
#include "common/storage/tenancy.h"

namespace misa {
namespace {

absl::StatusOr<std::unique_ptr<prometheus::Exposer>> ExposeMetrics(const std::string& address) {
  if (address.empty()) return nullptr;
  try {
    auto exposer = std::make_unique<prometheus::Exposer>(address);
    exposer->RegisterCollectable(metrics::All());
    return exposer;
  } catch (const std::exception&) {
    return FailedPrecondition(
        "CANNOT_LISTEN", absl::StrCat("Cannot listen on MISA_METRICS_ADDRESS, ", address, "."));
  }
}

absl::StatusOr<Device> SetUpAndAnnounce(std::string_view name, const ComputeLibrary& library) {
  ABSL_ASSIGN_OR_RETURN(Device device, SetUpDevice(name, library));
  ABSL_LOG(LEVEL(device.fallback.empty() ? absl::LogSeverity::kInfo : absl::LogSeverity::kWarning))
      << name << " computes on " << Describe(device) << ", because " << device.reason << ".";
  return device;
}

absl::Status Run(std::string_view name, const ServiceFactory& create,
                 const std::optional<ComputeLibrary>& library) {
  const StopSignal stop_signal;
  ABSL_RETURN_IF_ERROR(MakeSecretIfMissing("MISA_MESH_SECRET"));
  ABSL_ASSIGN_OR_RETURN(ServiceConfig config, ServiceConfig::FromEnvironment(name));
  metrics::SetServiceName(config.name);
  if (library) {
    ABSL_ASSIGN_OR_RETURN(config.device, SetUpAndAnnounce(name, *library));
    ABSL_ASSIGN_OR_RETURN(config.thread_count, ThreadCountSetting(*config.device));
  }
  const auto device_metrics = config.device ? ExportDeviceMetrics(*config.device) : nullptr;
  prometheus::Gauge& serving = metrics::Gauge("misa_serving", "1 while the service takes calls.");
  ABSL_ASSIGN_OR_RETURN(const auto exposer, ExposeMetrics(config.metrics_address));
  ABSL_ASSIGN_OR_RETURN(const storage::Tenancy tenancy, storage::Tenancy::Begin(config.home));

  ABSL_ASSIGN_OR_RETURN(const std::unique_ptr<Service> service, create(config));
  rpc::Router router(rpc::ApiOf(name));
  service->AddHandlers(router);
  AddMonitoring(router, [&] {
    std::vector<v1::ServiceState> states = service->DescribePeers();
    states.insert(states.begin(), DescribeService(name, config.device));
    return states;
  });
  const bool is_replica = name != "gateway" && !config.listen_address.starts_with("unix:");
  ABSL_ASSIGN_OR_RETURN(
      const std::unique_ptr<rpc::Server> server,
      rpc::Server::Start(router, {config.listen_address, service->MakeGate(config), is_replica}));
  serving.Set(1);
  ABSL_LOG(INFO) << name << " is serving on " << config.listen_address;

  stop_signal.Wait();
  ABSL_LOG(INFO) << name << " is draining";
  serving.Set(0);
  const absl::Time deadline = absl::Now() + config.drain_timeout;
  const std::jthread other_doors([&] { service->Drain(deadline); });
  server->Drain(deadline);
  return absl::OkStatus();
}

}  // namespace

rpc::Gate Service::MakeGate(const ServiceConfig& config) const {
  return [secret = config.mesh_secret](const rpc::Caller& caller, const rpc::Method&) {
    return rpc::MatchesSecret(caller.token, secret)
               ? absl::OkStatus()
               : Error(absl::StatusCode::kUnauthenticated, "MESH_SECRET_REQUIRED",
                       "This service answers only the mesh. Call the gateway, or give every "
                       "service the same MISA_MESH_SECRET.");
  };
}

int RunService(std::string_view name, const ServiceFactory& create,
               const std::optional<ComputeLibrary>& library) {
  std::signal(SIGPIPE, SIG_IGN);
  absl::InitializeLog();
  absl::SetStderrThreshold(TextSetting("MISA_LOG_LEVEL") == "warning"
                               ? absl::LogSeverityAtLeast::kWarning
                               : absl::LogSeverityAtLeast::kInfo);
  const absl::Status status = Run(name, create, library);
  if (status.ok()) return 0;
  std::cerr << "The " << name << " service cannot start: " << status.message() << '\n';
  return 1;
}

}  // namespace misa
