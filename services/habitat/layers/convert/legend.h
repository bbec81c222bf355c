#ifndef MISA_SERVICES_HABITAT_LAYERS_CONVERT_LEGEND_H_
#define MISA_SERVICES_HABITAT_LAYERS_CONVERT_LEGEND_H_

#include <map>
#include <string>
#include <string_view>

#include "common/base/status.h"

namespace misa::habitat {

// Reads classes' names from CSV with a header that has a code (or value, id) and a label (or name,
// class). Other columns are ignored, but for one called layer or band: it lets a file hold several
// legends, of which `band` names one.
absl::StatusOr<std::map<int, std::string>> ReadLegend(std::string_view csv, std::string_view band);

}  // namespace misa::habitat

#endif  // MISA_SERVICES_HABITAT_LAYERS_CONVERT_LEGEND_H_
