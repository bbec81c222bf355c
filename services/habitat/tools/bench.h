// What `misa bench habitat` runs.

#ifndef MISA_SERVICES_HABITAT_TOOLS_BENCH_H_
#define MISA_SERVICES_HABITAT_TOOLS_BENCH_H_

#include <cstdint>
#include <filesystem>

#include "common/base/status.h"
#include "services/habitat/learner/forest.h"

namespace misa::habitat {

// Fits the service's learner and its baseline to each species of the NCEAS benchmark in
// `directory`, and prints their mean AUC on the independent surveys. It needs no mesh.
absl::Status Bench(const std::filesystem::path& directory, const Resources& resources,
                   uint64_t seed, bool json);

}  // namespace misa::habitat

#endif  // MISA_SERVICES_HABITAT_TOOLS_BENCH_H_
