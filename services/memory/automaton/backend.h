#ifndef MISA_SERVICES_MEMORY_AUTOMATON_BACKEND_H_
#define MISA_SERVICES_MEMORY_AUTOMATON_BACKEND_H_

#include <string_view>

#include "absl/types/span.h"

#include "common/base/status.h"
#include "services/memory/automaton/projection.h"
#include "services/memory/automaton/rule.h"

namespace misa::automaton {

// One way to compute the automaton. All give the same bits, whatever a frame is batched with. They
// take finite cells and spans of one size on trust, and only a GPU can fail. Thread-safe.
class Backend {
 public:
  virtual ~Backend() = default;

  // "scalar", "simd" or "gpu".
  virtual std::string_view name() const = 0;

  // Runs each frame until it stops. `ends` may be the same span as `starts`.
  virtual absl::Status Evolve(absl::Span<const Frame> starts, absl::Span<Frame> ends,
                              absl::Span<Outcome> outcomes, const Limits& limits) const = 0;

  // Projects each vector, runs its frame until it stops, and keeps the signs.
  virtual absl::Status TakeFingerprints(const UnitVectors& vectors,
                                        absl::Span<Fingerprint> fingerprints) const = 0;
};

}  // namespace misa::automaton

#endif  // MISA_SERVICES_MEMORY_AUTOMATON_BACKEND_H_
