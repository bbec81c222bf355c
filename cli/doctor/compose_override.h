#ifndef MISA_CLI_DOCTOR_COMPOSE_OVERRIDE_H_
#define MISA_CLI_DOCTOR_COMPOSE_OVERRIDE_H_

#include <filesystem>
#include <string>

#include "common/base/status.h"
#include "misa/v1/doctor.pb.h"

namespace misa::cli {

// A Compose file that gives each GPU service's container its own GPU and no other. For AMD it holds
// the numbers of the groups that own the nodes under `dev`, so that no container starts as root.
absl::StatusOr<std::string> MakeComposeOverride(const v1::MachineReport& report,
                                                const std::filesystem::path& dev);

}  // namespace misa::cli

#endif  // MISA_CLI_DOCTOR_COMPOSE_OVERRIDE_H_
