// The rule in Highway's vectors. simd.cc includes this once for each instruction set.

#if defined(MISA_SERVICES_MEMORY_AUTOMATON_SIMD_TORUS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef MISA_SERVICES_MEMORY_AUTOMATON_SIMD_TORUS_INL_H_
#undef MISA_SERVICES_MEMORY_AUTOMATON_SIMD_TORUS_INL_H_
#else
#define MISA_SERVICES_MEMORY_AUTOMATON_SIMD_TORUS_INL_H_
#endif

#include <array>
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

// A frame that ticks in place, and so stays in the first-level cache. Its cells are reordered in
// two ways, which save a third of the comparisons and nearly all shuffles:
//
// - Row r is rotated r cells to the right. Then a cell's west and south neighbours are the north
//   and east ones of the cell stored below it, so the two share that pair's least and greatest.
// - The row is then dealt out to its blocks like cards. Then the cells to the left of a block's
//   are the block before, lane for lane.
class Torus {
 public:
  explicit Torus(const Frame& frame) {
    for (int r = 0; r < kSide; ++r) {
      Row row = Rotated(&frame[r * kSide], r);
      for (int piles = 1; piles < kBlocks; piles *= 2) row = Dealt(row);
      rows_[r] = row;
    }
  }

  HWY_NOINLINE void CopyTo(Frame& frame) const {
    for (int r = 0; r < kSide; ++r) {
      Row row = rows_[r];
      for (int piles = 1; piles < kBlocks; piles *= 2) row = Gathered(row);
      row = Rotated(reinterpret_cast<const float*>(row.data()), kSide - r);
      std::memcpy(&frame[r * kSide], row.data(), sizeof(row));
    }
  }

  Outcome Evolve(const Limits& limits, simd::RoleHistory& history) {
    for (int tick = 1; tick <= limits.max_tick_count; ++tick) {
      const bool converged = tick == 1 ? Tick</*kClamps=*/true>() : Tick</*kClamps=*/false>();
      if (converged) return {tick, State::kConverged};
      if (tick >= kFirstRememberedTick) RememberRoles(history, tick);
      if (ChecksOscillation(tick) && simd::Oscillates(history, tick, limits)) {
        return {tick, State::kOscillating};
      }
    }
    return {limits.max_tick_count, State::kChaotic};
  }

 private:
  static constexpr Floats kTag{};
  static constexpr hn::RebindToUnsigned<Floats> kUnitsTag{};
  static constexpr int kUnroll = 8;  // A whole row, unless vectors are narrow.

  using Row = std::array<Cells, kBlocks>;

  // The least and greatest of some of the neighbours.
  struct Range {
    Cells low;
    Cells high;
  };
  using Ranges = std::array<Range, kBlocks>;

  static HWY_INLINE Row Rotated(const float* cells, int by) {
    alignas(64) std::array<float, 2 * kSide> twice;
    std::memcpy(twice.data(), cells, sizeof(Row));
    std::memcpy(&twice[kSide], cells, sizeof(Row));
    Row row;
#pragma GCC unroll kUnroll
    for (int b = 0; b < kBlocks; ++b) row[b] = hn::LoadU(kTag, &twice[kSide - by + b * kLanes]);
    return row;
  }

  // The even cells, and then the odd ones.
  static HWY_INLINE Row Dealt(const Row& row) {
    Row dealt;
#pragma GCC unroll kUnroll
    for (int b = 0; b < kBlocks / 2; ++b) {
      dealt[b] = hn::ConcatEven(kTag, row[2 * b + 1], row[2 * b]);
      dealt[kBlocks / 2 + b] = hn::ConcatOdd(kTag, row[2 * b + 1], row[2 * b]);
    }
    return dealt;
  }

  // Undoes Dealt().
  static HWY_INLINE Row Gathered(const Row& dealt) {
    Row row;
#pragma GCC unroll kUnroll
    for (int b = 0; b < kBlocks / 2; ++b) {
      row[2 * b] = hn::InterleaveWholeLower(kTag, dealt[b], dealt[kBlocks / 2 + b]);
      row[2 * b + 1] = hn::InterleaveWholeUpper(kTag, dealt[b], dealt[kBlocks / 2 + b]);
    }
    return row;
  }

  // Lane i gets lane i + step, around the ends.
  static HWY_INLINE Cells Turned(Cells cells, int step) {
    const auto lanes = hn::And(hn::Iota(kUnitsTag, kLanes + step), hn::Set(kUnitsTag, kLanes - 1));
    return hn::TableLookupLanes(cells, hn::IndicesFromVec(kTag, lanes));
  }

  // Over the west and south neighbours of block b of row r.
  HWY_INLINE Range WestAndSouth(int r, int b) const {
    const Cells west = b > 0 ? rows_[r][b - 1] : Turned(rows_[r].back(), -1);
    const Cells south = b + 1 < kBlocks ? rows_[r + 1][b + 1] : Turned(rows_[r + 1].front(), 1);
    return {hn::Min(west, south), hn::Max(west, south)};
  }

  // Copies the first row below the last, and gives the first row's north and east neighbours.
  HWY_INLINE Ranges StartSweep() {
    rows_[kSide] = rows_[0];
    Ranges above;
#pragma GCC unroll kUnroll
    for (int b = 0; b < kBlocks; ++b) above[b] = WestAndSouth(kSide - 1, b);
    return above;
  }

  // Over all four neighbours. Moves `above` on to the next row.
  HWY_INLINE Range Around(int r, int b, Ranges& above) const {
    const Range below = WestAndSouth(r, b);
    const Range all = {hn::Min(above[b].low, below.low), hn::Max(above[b].high, below.high)};
    above[b] = below;
    return all;
  }

  static HWY_INLINE hn::Mask<Floats> AndLess(hn::Mask<Floats> mask, Cells a, Cells b) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
    // Highway's MaskedLt takes two instructions, of the twelve that a block needs in all.
    return {_mm512_mask_cmp_ps_mask(mask.raw, a.raw, b.raw, _CMP_LT_OQ)};
#else
    return hn::And(mask, hn::Lt(a, b));
#endif
  }

  static HWY_INLINE Cells Advance(Cells x, Range around) {
    const auto no_trough = hn::Gt(x, around.low);
    const auto slope = AndLess(no_trough, x, around.high);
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
  HWY_INLINE auto TickRow(int r, Ranges& above) {
    auto units = hn::Zero(kUnitsTag);
    Cells pending = hn::Zero(kTag);  // A block is stored once the next has read it.
#pragma GCC unroll kUnroll
    for (int b = 0; b < kBlocks; ++b) {
      const Cells x = rows_[r][b];
      Cells next = Advance(x, Around(r, b, above));
      if constexpr (kClamps) next = hn::Clamp(next, hn::Set(kTag, -1), hn::Set(kTag, 1));
      Cells change = hn::AbsDiff(next, x);
      if constexpr (kClamps) change = hn::Min(change, hn::Set(kTag, kLargestChange));
      units = hn::Add(units, UnitsOf(change));
      if (b > 0) rows_[r][b - 1] = pending;
      pending = next;
    }
    rows_[r].back() = pending;
    return units;
  }

  // With two rows at a time, the ranges swap registers and are never copied.
  template <bool kClamps>
  HWY_INLINE auto TickTwoRows(int r, Ranges& above) {
    const auto units = TickRow<kClamps>(r, above);
    return hn::Add(units, TickRow<kClamps>(r + 1, above));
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
        const Cells x = rows_[r][b];
        const Range around = Around(r, b, above);
        roles.troughs |= hn::BitsFromMask(kTag, hn::Le(x, around.low)) << b * kLanes;
        roles.peaks |= hn::BitsFromMask(kTag, hn::Ge(x, around.high)) << b * kLanes;
      }
      roles.peaks &= ~roles.troughs;
      history[r][SlotOf(tick)] = roles;
    }
  }

  std::array<Row, kSide + 1> rows_;
};

}  // namespace misa::automaton::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // MISA_SERVICES_MEMORY_AUTOMATON_SIMD_TORUS_INL_H_
