// Draws paths by each of the methods.

#ifndef MISA_SERVICES_ROUTE_MODEL_SAMPLING_H_
#define MISA_SERVICES_ROUTE_MODEL_SAMPLING_H_

#include <cstdint>
#include <random>
#include <string_view>
#include <vector>

#include "absl/types/span.h"

#include "common/base/status.h"
#include "services/route/model/library.h"
#include "services/route/model/network.h"
#include "services/route/model/query.h"
#include "services/route/model/timeline.h"

namespace misa::route {

// A valid Query that does not own its history.
struct Request {
  Timeline history;
  std::string_view animal;
  int horizon_days = 0;
  int sample_count = 0;
  uint64_t seed = 0;
};

// `method` is kStay, kRandomWalk or kAnalogues.
Paths SampleBaseline(std::string_view method, const Library& library, const Request& request);

// Draws from the equal mixture of the networks. The requests run as one batch.
absl::StatusOr<std::vector<Paths>> SampleNetworks(absl::Span<const Network> networks,
                                                  const Library& library,
                                                  absl::Span<const Request> requests);

// Draws `count` indexes in proportion to `weights`, in random order. Every run of neighbouring
// indexes gets very nearly its share, so that few draws represent the weights well.
std::vector<int> DrawEvenly(absl::Span<const float> weights, int count, std::mt19937_64& random);

}  // namespace misa::route

#endif  // MISA_SERVICES_ROUTE_MODEL_SAMPLING_H_
