// Shows that a back end computes the rule, on inputs that are made to find faults.

#ifndef MISA_SERVICES_MEMORY_AUTOMATON_VERIFY_H_
#define MISA_SERVICES_MEMORY_AUTOMATON_VERIFY_H_

#include <cstdint>
#include <vector>

#include "services/memory/automaton/backend.h"

namespace misa::automaton {

// Frames of so many kinds in turn: random, full of ties, smooth, out of range, huge and tiny.
inline constexpr int kTrialKindCount = 6;
std::vector<Frame> TrialFrames(int count, uint64_t seed);

// Random directions.
UnitVectors TrialVectors(int count, int length, uint64_t seed);

// The ends and outcomes of a batch.
struct Results {
  explicit Results(size_t count) : ends(count), outcomes(count) {}

  std::vector<Frame> ends;
  std::vector<Outcome> outcomes;
};

absl::StatusOr<Results> ResultsOf(const Backend& backend, absl::Span<const Frame> starts,
                                  const Limits& limits = {});

// Fails with RESULTS_DIFFER at the first difference in any bit, and says where it is. `expected`
// may go on beyond `seen`.
absl::Status CompareResults(const Results& seen, const Results& expected);

// The same for two back ends, on `count` trial frames and as many vectors. Some frames are run
// again under limits that make them chaotic, and that show how many of their cells count as
// oscillating.
absl::Status Verify(const Backend& tested, const Backend& reference, int count, uint64_t seed = 0);

// The same for the fingerprints of `vectors`.
absl::Status VerifyVectors(const Backend& tested, const Backend& reference,
                           const UnitVectors& vectors);

}  // namespace misa::automaton

#endif  // MISA_SERVICES_MEMORY_AUTOMATON_VERIFY_H_
