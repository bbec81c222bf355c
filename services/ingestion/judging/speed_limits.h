#ifndef MISA_SERVICES_INGESTION_JUDGING_SPEED_LIMITS_H_
#define MISA_SERVICES_INGESTION_JUDGING_SPEED_LIMITS_H_

#include <compare>
#include <string>
#include <string_view>

#include "common/base/status.h"

namespace misa::ingestion {

struct SpeedLimit {
  auto operator<=>(const SpeedLimit&) const = default;

  double kmh = 0;
  std::string source;  // In words, for the user.
};

// The study's own limit if that is above 0, or else that of the taxon's group. `taxon` is a
// scientific name whose first word is a genus or a family.
SpeedLimit SpeedLimitFor(std::string_view taxon, double study_limit_kmh);

// Fails with INVALID_SPEED_LIMIT unless a study can have this limit.
absl::Status CheckStudySpeedLimit(double kmh);

}  // namespace misa::ingestion

#endif  // MISA_SERVICES_INGESTION_JUDGING_SPEED_LIMITS_H_
