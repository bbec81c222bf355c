#include "common/server/monitoring.h"

#include <utility>

#include "common/base/metrics.h"
#include "common/base/text.h"

namespace misa {
namespace {

// For a method whose request says nothing.
template <typename Request, typename Response>
void AddReport(rpc::Router& router, std::function<void(Response&)> fill) {
  router.Add(rpc::FindMethod<Request, Response>(rpc::ApiOf("monitoring"), rpc::Kind::kUnary),
             [fill = std::move(fill)](const rpc::Call&, rpc::ByteStream& stream) {
               stream.Read();
               Response response;
               fill(response);
               return stream.Write(response.SerializeAsString());
             });
}

}  // namespace

v1::Gpu ToProto(const Gpu& gpu) {
  v1::Gpu message;
  message.set_vendor(NameOf(gpu.vendor));
  message.set_name(ToValidUtf8(gpu.name));
  message.set_target(gpu.target);
  message.set_compute_unit_count(gpu.compute_unit_count);
  message.set_memory_bytes(gpu.memory_bytes);
  message.set_driver(ToValidUtf8(gpu.driver));
  message.set_pci_address(gpu.pci_address);
  message.set_partition(gpu.partition);
  message.set_partition_mode(ToValidUtf8(gpu.partition_mode));
  message.set_render_node(gpu.render_node);
  message.set_uuid(gpu.uuid);
  message.set_access(NameOf(gpu.access));
  message.set_profile(ProfileOf(gpu).name);
  return message;
}

void AddMonitoring(rpc::Router& router, std::function<std::vector<v1::ServiceState>()> describe) {
  AddReport<v1::ReadMetricsRequest, v1::ReadMetricsResponse>(
      router, [](v1::ReadMetricsResponse& response) { response.set_text(metrics::ToText()); });
  AddReport<v1::DescribeServicesRequest, v1::DescribeServicesResponse>(
      router, [describe = std::move(describe)](v1::DescribeServicesResponse& response) {
        for (v1::ServiceState& state : describe()) *response.add_services() = std::move(state);
      });
}

v1::ServiceState DescribeService(std::string_view name, const std::optional<Device>& device) {
  v1::ServiceState state;
  state.set_name(name);
  state.set_serving(true);
  if (!device) return state;
  state.set_device(device->name);
  state.set_device_reason(ToValidUtf8(device->reason));
  state.set_fallback(device->fallback);
  state.set_profile(device->profile().name);
  state.set_gpu_support(NameOf(device->supported));
  if (device->gpu) *state.mutable_gpu() = ToProto(*device->gpu);
  return state;
}

}  // namespace misa
