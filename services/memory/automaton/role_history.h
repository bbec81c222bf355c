// The oscillation test on many cells at once, for the fast back ends. GPU compilers read this
// header.

#ifndef MISA_SERVICES_MEMORY_AUTOMATON_ROLE_HISTORY_H_
#define MISA_SERVICES_MEMORY_AUTOMATON_ROLE_HISTORY_H_

#include <array>

#include "services/memory/automaton/rule.h"

namespace misa::automaton {

// The roles of as many cells as a word has bits. A slope is in neither word, and no cell in both.
template <typename Word>
struct RoleBits {
  Word troughs;
  Word peaks;
};

template <typename Word>
using RoleRing = std::array<RoleBits<Word>, kWindow>;

// Where a ring keeps the roles after a tick.
constexpr int SlotOf(int tick) { return tick % kWindow; }

// The cells whose role, at some time in the window that ends with `last_tick`, is not what it was
// `period` ticks before. So the cells that oscillate are those that break period 1 and keep
// another.
template <typename Ring>
constexpr auto CellsBreaking(int period, const Ring& ring, int last_tick) {
  decltype(ring[0].peaks) cells = 0;
#ifdef __HIP__
#pragma unroll 1  // Or this seldom-run loop would claim more registers than a tick.
#endif
  for (int tick = last_tick; tick - period > last_tick - kWindow; --tick) {
    const auto& now = ring[SlotOf(tick)];
    const auto& then = ring[SlotOf(tick - period)];
    cells |= (now.troughs ^ then.troughs) | (now.peaks ^ then.peaks);
  }
  return cells;
}

}  // namespace misa::automaton

#endif  // MISA_SERVICES_MEMORY_AUTOMATON_ROLE_HISTORY_H_
