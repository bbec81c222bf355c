#include "services/memory/automaton/pcg64.h"

#include <array>

namespace misa::automaton {
namespace {

uint32_t Fold(uint32_t value) { return value ^ value >> 16; }

// A hash whose key moves on with every call.
class RollingHash {
 public:
  RollingHash(uint32_t key, uint32_t step) : key_(key), step_(step) {}

  uint32_t operator()(uint32_t value) {
    value ^= key_;
    key_ *= step_;
    return Fold(value * key_);
  }

 private:
  uint32_t key_;
  uint32_t step_;
};

// numpy's SeedSequence.
std::array<uint64_t, 4> SpreadSeed(uint64_t seed) {
  RollingHash in(0x43b0d7e5, 0x931e8875);
  std::array<uint32_t, 4> pool = {in(seed), in(seed >> 32), in(0), in(0)};
  for (size_t from = 0; from < pool.size(); ++from) {
    for (size_t to = 0; to < pool.size(); ++to) {
      if (to != from) pool[to] = Fold(0xca01f9ddU * pool[to] - 0x4973f715U * in(pool[from]));
    }
  }
  RollingHash out(0x8b51f9dd, 0x58f38ded);
  std::array<uint64_t, 4> words{};
  for (size_t half = 0; half < 2 * words.size(); ++half) {
    words[half / 2] |= uint64_t{out(pool[half % pool.size()])} << 32 * (half % 2);
  }
  return words;
}

}  // namespace

Pcg64::Pcg64(uint64_t seed) {
  const std::array<uint64_t, 4> words = SpreadSeed(seed);
  increment_ = 2 * absl::MakeUint128(words[2], words[3]) + 1;
  state_ = (increment_ + absl::MakeUint128(words[0], words[1])) * kMultiplier + increment_;
}

}  // namespace misa::automaton
