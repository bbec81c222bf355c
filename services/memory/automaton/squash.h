// The arithmetic of the projection, which every back end shares. GPU compilers read this header.

#ifndef MISA_SERVICES_MEMORY_AUTOMATON_SQUASH_H_
#define MISA_SERVICES_MEMORY_AUTOMATON_SQUASH_H_

#include <cstdint>

namespace misa::automaton {

// Two neighbouring numbers of a vector, or their two weights for one cell. Processors multiply
// such pairs and add the products in one instruction.
struct alignas(4) Pair {
  int16_t first = 0;
  int16_t second = 0;
};

inline constexpr int kUnitLength = 32767;    // What a vector is scaled to.
inline constexpr int kWeightDeviation = 32;  // The weights' standard deviation.

// A cell, tanh(3 e P), from the whole-number sum of a vector's products with the cell's weights.
// Libraries' tanh differ in the last bit, so this is a Padé approximant. No vector takes x beyond
// 3.3, and up to there the error is under 4e-6.
constexpr float Squash(int32_t sum) {
  constexpr auto kScale = static_cast<float>(3.0 / 64 / kUnitLength / kWeightDeviation);
  const float x = static_cast<float>(sum) * kScale;
  const float y = x * x;
  return x * (((y + 378) * y + 17325) * y + 135135) / (((28 * y + 3150) * y + 62370) * y + 135135);
}

}  // namespace misa::automaton

#endif  // MISA_SERVICES_MEMORY_AUTOMATON_SQUASH_H_
