// What a process tells of itself through misa.v1.MonitoringService.

#ifndef MISA_COMMON_SERVER_MONITORING_H_
#define MISA_COMMON_SERVER_MONITORING_H_

#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "common/device/device.h"
#include "common/rpc/router.h"
#include "misa/v1/monitoring.pb.h"

namespace misa {

v1::Gpu ToProto(const Gpu& gpu);

// Binds the service's methods. `describe` gives the services that this process answers for.
void AddMonitoring(rpc::Router& router, std::function<std::vector<v1::ServiceState>()> describe);

// The state of a service that is serving.
v1::ServiceState DescribeService(std::string_view name, const std::optional<Device>& device);

}  // namespace misa

#endif  // MISA_COMMON_SERVER_MONITORING_H_
