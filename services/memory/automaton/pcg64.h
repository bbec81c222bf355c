#ifndef MISA_SERVICES_MEMORY_AUTOMATON_PCG64_H_
#define MISA_SERVICES_MEMORY_AUTOMATON_PCG64_H_

#include <bit>
#include <cstdint>

#include "absl/numeric/int128.h"

namespace misa::automaton {

// The same draws as numpy's PCG64(SeedSequence(seed)). Stored fingerprints depend on them.
class Pcg64 {
 public:
  explicit Pcg64(uint64_t seed);

  uint64_t Next() {
    state_ = state_ * kMultiplier + increment_;
    const uint64_t high = absl::Uint128High64(state_);
    return std::rotr(high ^ absl::Uint128Low64(state_), static_cast<int>(high >> 58));
  }

 private:
  static constexpr absl::uint128 kMultiplier =
      absl::MakeUint128(0x2360ED051FC65DA4, 0x4385DF649FCCF645);

  absl::uint128 state_;
  absl::uint128 increment_;
};

}  // namespace misa::automaton

#endif  // MISA_SERVICES_MEMORY_AUTOMATON_PCG64_H_
