// The rule in Highway's vectors. simd.cc includes this once for each instruction set.

#if defined(MISA_SERVICES_MEMORY_AUTOMATON_SIMD_TORUS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef MISA_SERVICES_MEMORY_AUTOMATON_SIMD_TORUS_INL_H_
#undef MISA_SERVICES_MEMORY_AUTOMATON_SIMD_TORUS_INL_H_
#else
#define MISA_SERVICES_MEMORY_AUTOMATON_SIMD_TORUS_INL_H_
#endif

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "hwy/highway.h"

#include "services/memory/automaton/simd.h"

HWY_BEFORE_NAMESPACE();
namespace misa::automaton::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, 16>;
using Cells = hn::Vec<Floats>;
inline constexpr int kLanes = hn::MaxLanes(Floats());
inline constexpr int kBlocks = kSide / kLanes;  // The vectors in a row.

// A frame that ticks in place, and so stays in the first-level cache.
//
// Row r lies rotated r cells to the right. Then a cell's west and south neighbours are the north
// and east ones of the cell stored below it, so the two share that pair's least and greatest.
class Torus {
 public:
  explicit Torus(const Frame& frame) {
    for (int r = 0; r < kSide; ++r) {
      Rotate(&frame[r * kSide], r, Row(r));
      Wrap(Row(r));
    }
  }

  void CopyTo(Frame& frame) {
    for (int r = 0; r < kSide; ++r) Rotate(Row(r), kSide - r, &frame[r * kSide]);
  }

  Fingerprint Signs() {
    Fingerprint signs{};
    for (int r = 0; r < kSide; ++r) {
      for (int c = 0; c < kSide; c += kLanes) {
        signs[r] |= hn::BitsFromMask(kTag, hn::Gt(hn::Load(kTag, Row(r) + c), hn::Zero(kTag))) << c;
      }
      signs[r] = std::rotr(signs[r], r);
    }
    return signs;
  }

  Outcome Evolve(const Limits& limits) {
    simd::RoleHistory history;
    for (int tick = 1; tick <= limits.max_tick_count; ++tick) {
      const bool converged = tick == 1 ? Tick</*kClamps=*/true>() : Tick</*kClamps=*/false>();
      if (converged) return {tick, State::kConverged};
      if (tick >= kFirstRememberedTick) RememberRoles(history, tick);
      if (ChecksOscillation(tick) &&
          simd::Oscillates(history, tick, limits.oscillating_cell_count)) {
        return {tick, State::kOscillating};
      }
    }
    return {limits.max_tick_count, State::kChaotic};
  }

 private:
  static constexpr Floats kTag{};
  static constexpr hn::RebindToUnsigned<Floats> kUnitsTag{};
  static constexpr int kGap = 16;  // Between rows, for the copies of their ends.
  static constexpr int kStride = kSide + kGap;
  static constexpr int kUnroll = 4;  // A whole row of the widest vectors.

  // The least and greatest of some of the neighbours.
  struct Range {
    Cells low;
    Cells high;
  };
  using Ranges = std::array<Range, kBlocks>;

  float* Row(int r) { return &cells_[kGap + r * kStride]; }

  static HWY_INLINE void Rotate(const float* from, int by, float* to) {
    alignas(64) std::array<float, 2 * kSide> twice;
    for (int c = 0; c < kSide; c += kLanes) {
      hn::Store(hn::LoadU(kTag, from + c), kTag, &twice[c]);
      hn::Store(hn::LoadU(kTag, from + c), kTag, &twice[kSide + c]);
    }
    for (int c = 0; c < kSide; c += kLanes) {
      hn::StoreU(hn::LoadU(kTag, &twice[kSide - by + c]), kTag, to + c);
    }
  }

  static HWY_INLINE void Wrap(float* row) {
    row[-1] = row[kSide - 1];
    row[kSide] = row[0];
  }

  // Over the west and south neighbours of each cell of a row.
  static HWY_INLINE Range WestAndSouth(const float* cells) {
    const Cells west = hn::LoadU(kTag, cells - 1);
    const Cells south = hn::LoadU(kTag, cells + kStride + 1);
    return {hn::Min(west, south), hn::Max(west, south)};
  }

  // Copies the first row below the last, and gives the first row's north and east neighbours.
  HWY_INLINE Ranges StartSweep() {
    std::memcpy(Row(kSide), Row(0), (kSide + 1) * sizeof(float));
    Ranges above;
#pragma GCC unroll kUnroll
    for (int b = 0; b < kBlocks; ++b) above[b] = WestAndSouth(Row(kSide - 1) + b * kLanes);
    return above;
  }

  // Over all four neighbours. Moves `above` on to the next row.
  static HWY_INLINE Range Around(const float* cells, Range& above) {
    const Range below = WestAndSouth(cells);
    const Range all = {hn::Min(above.low, below.low), hn::Max(above.high, below.high)};
    above = below;
    return all;
  }

  static HWY_INLINE Cells Advance(Cells x, Range around) {
    const auto no_trough = hn::Gt(x, around.low);
    const auto slope = hn::MaskedLt(no_trough, x, around.high);
    const Cells extreme = hn::IfThenElse(no_trough, hn::Set(kTag, 1), hn::Set(kTag, -1));
    const Cells target = hn::IfThenElse(slope, around.high, extreme);
    const Cells rate =
        hn::IfThenElse(slope, hn::Set(kTag, kSlopeRate), hn::Set(kTag, kExtremeRate));
    return hn::Add(x, hn::Mul(hn::Sub(target, x), rate));
  }

  // Adding 0.5 rounds a change to whole units, and leaves their number in the float's low bits.
  static HWY_INLINE auto UnitsOf(Cells change) {
    const Cells half = hn::Set(kTag, kLargestChange);
    return hn::Sub(hn::BitCast(kUnitsTag, hn::Add(change, half)), hn::BitCast(kUnitsTag, half));
  }

  // Returns the changes, which cost nothing where the caller ignores them.
  template <bool kClamps>
  static HWY_INLINE auto TickRow(float* row, Ranges& above) {
    auto units = hn::Zero(kUnitsTag);
    Cells pending = hn::Zero(kTag);  // A block is stored once the next has read its last cell.
#pragma GCC unroll kUnroll
    for (int b = 0; b < kBlocks; ++b) {
      float* cells = row + b * kLanes;
      const Cells x = hn::Load(kTag, cells);
      Cells next = Advance(x, Around(cells, above[b]));
      if constexpr (kClamps) next = hn::Clamp(next, hn::Set(kTag, -1), hn::Set(kTag, 1));
      Cells change = hn::AbsDiff(next, x);
      if constexpr (kClamps) change = hn::Min(change, hn::Set(kTag, kLargestChange));
      units = hn::Add(units, UnitsOf(change));
      if (b > 0) hn::Store(pending, kTag, cells - kLanes);
      pending = next;
    }
    hn::Store(pending, kTag, row + kSide - kLanes);
    Wrap(row);
    return units;
  }

  // With two rows at a time, the ranges swap registers and are never copied.
  template <bool kClamps>
  HWY_INLINE auto TickTwoRows(int r, Ranges& above) {
    const auto units = TickRow<kClamps>(Row(r), above);
    return hn::Add(units, TickRow<kClamps>(Row(r + 1), above));
  }

  // Returns whether the frame has converged. Only the first tick needs to clamp: after it, a cell
  // moves part of the way between two values in range.
  template <bool kClamps>
  HWY_NOINLINE bool Tick() {
    Ranges above = StartSweep();
    uint32_t total = 0;
    int r = 0;
    // In most ticks the first few rows change by more than a converged frame may in all.
    for (; r < kSide && total <= kConvergedUnits; r += 2) {
      total += hn::ReduceSum(kUnitsTag, TickTwoRows<kClamps>(r, above));
    }
    for (; r < kSide; r += 2) TickTwoRows<kClamps>(r, above);
    return total <= kConvergedUnits;
  }

  HWY_NOINLINE void RememberRoles(simd::RoleHistory& history, int tick) {
    Ranges above = StartSweep();
    for (int r = 0; r < kSide; ++r) {
      RoleBits<uint64_t> roles{};
#pragma GCC unroll kUnroll
      for (int b = 0; b < kBlocks; ++b) {
        const float* cells = Row(r) + b * kLanes;
        const Cells x = hn::Load(kTag, cells);
        const Range around = Around(cells, above[b]);
        roles.troughs |= hn::BitsFromMask(kTag, hn::Le(x, around.low)) << b * kLanes;
        roles.peaks |= hn::BitsFromMask(kTag, hn::Ge(x, around.high)) << b * kLanes;
      }
      roles.peaks &= ~roles.troughs;
      history[r][SlotOf(tick)] = roles;
    }
  }

  alignas(64) std::array<float, kGap + (kSide + 1) * kStride> cells_;
};

}  // namespace misa::automaton::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // MISA_SERVICES_MEMORY_AUTOMATON_SIMD_TORUS_INL_H_
