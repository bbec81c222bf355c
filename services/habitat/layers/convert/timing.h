// Decides when each of an upload's grids holds.

#ifndef MISA_SERVICES_HABITAT_LAYERS_CONVERT_TIMING_H_
#define MISA_SERVICES_HABITAT_LAYERS_CONVERT_TIMING_H_

#include <optional>
#include <string>

#include "absl/types/span.h"

#include "common/base/status.h"
#include "misa/v1/layers.pb.h"
#include "services/habitat/layers/convert/dates.h"
#include "services/habitat/layers/convert/errors.h"
#include "services/habitat/layers/store/layout.h"

namespace misa::habitat {

// One band of one file, and what is known of its time.
struct Slice {
  int file = 0;
  int band = 1;
  std::string file_name;
  std::string description;
  std::optional<Stamp> stamp;  // From a time axis.
  bool climatology = false;    // The axis says that its years mean nothing.
};

// Step n of the result is `slices[n]`. Dates come from the settings, or else from a time axis, the
// bands' descriptions or the files' names. Where nothing decides it, the error lists the choices.
absl::StatusOr<Schedule> PlanSchedule(absl::Span<const Slice> slices,
                                      const v1::AddLayerRequest& settings, Warnings& warnings);

// "1 (cover), 2 (trees)".
std::string ListBands(absl::Span<const Slice> slices);

}  // namespace misa::habitat

#endif  // MISA_SERVICES_HABITAT_LAYERS_CONVERT_TIMING_H_
