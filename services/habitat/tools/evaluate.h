#ifndef MISA_SERVICES_HABITAT_TOOLS_EVALUATE_H_
#define MISA_SERVICES_HABITAT_TOOLS_EVALUATE_H_

#include <string>

#include "common/base/status.h"
#include "misa/v1/habitat_model.pb.h"
#include "services/habitat/model/validation.h"

namespace misa::habitat {

// Prints the skill that training would give, and stores nothing. It reads the tracks and the layers
// through the gateway, so it runs on any machine.
absl::Status Evaluate(const std::string& study, const v1::HabitatSettings& settings,
                      const FitOptions& options, bool json);

}  // namespace misa::habitat

#endif  // MISA_SERVICES_HABITAT_TOOLS_EVALUATE_H_
