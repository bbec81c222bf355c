#include "services/memory/automaton/simd.h"

#include <algorithm>
#include <bit>

#include "common/base/workload.h"

// Highway compiles the rest of this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "services/memory/automaton/simd.cc"
#include "hwy/foreach_target.h"  // IWYU pragma: keep
// After foreach_target.h.
#include "services/memory/automaton/simd_torus-inl.h"

HWY_BEFORE_NAMESPACE();
namespace misa::automaton::HWY_NAMESPACE {
namespace {

HWY_NOINLINE Outcome EvolveFrame(const Frame& start, Frame& end, const Limits& limits,
                                 simd::RoleHistory& history) {
  Torus torus(start);
  const Outcome outcome = torus.Evolve(limits, history);
  torus.CopyTo(end);
  return outcome;
}

Fingerprint SignsOf(const Frame& frame) {
  const Floats d;
  Fingerprint signs{};
  for (int cell = 0; cell < kCellCount; cell += kLanes) {
    const auto above_zero = hn::Gt(hn::LoadU(d, &frame[cell]), hn::Zero(d));
    signs[cell / kSide] |= hn::BitsFromMask(d, above_zero) << cell % kSide;
  }
  return signs;
}

// Projects kCount vectors onto one row. A stretch of each vector's sums stays in registers.
template <int kCount>
void ProjectRow(const Pair* vectors, int pair_count, const Pair* weights, int row, Frame* frames) {
  constexpr int kStretch = HWY_TARGET <= HWY_AVX3 ? 4 : 2;
  const hn::RebindToSigned<Floats> d32;
  const hn::Repartition<int16_t, Floats> d16;
  std::array<std::array<int32_t, kSide>, kCount> totals;
  for (int column = 0; column < kSide; column += kStretch * kLanes) {
    std::array<hn::Vec<decltype(d32)>, kCount * kStretch> sums;
    sums.fill(hn::Zero(d32));
    for (int pair = 0; pair < pair_count; ++pair) {
      const Pair* line = weights + pair * kSide + column;
#pragma GCC unroll 16
      for (int i = 0; i < kCount * kStretch; ++i) {
        const auto numbers = std::bit_cast<int32_t>(vectors[i / kStretch * pair_count + pair]);
        const auto products =
            hn::WidenMulPairwiseAdd(d32, hn::BitCast(d16, hn::Set(d32, numbers)),
                                    hn::Load(d16, &line[i % kStretch * kLanes].first));
        sums[i] = hn::Add(sums[i], products);
      }
    }
#pragma GCC unroll 16
    for (int i = 0; i < kCount * kStretch; ++i) {
      hn::StoreU(sums[i], d32, &totals[i / kStretch][column + i % kStretch * kLanes]);
    }
  }
  for (int i = 0; i < kCount; ++i) {
    for (int c = 0; c < kSide; ++c) frames[i][row * kSide + c] = Squash(totals[i][c]);
  }
}

// The group's vectors lie end to end. Each row's weights are fetched once for all of them.
void FingerprintGroup(const Projection& projection, const Pair* vectors, int pair_count,
                      absl::Span<Fingerprint> fingerprints) {
  constexpr int kTogether = 4;
  std::array<Frame, simd::kLargestGroup> frames;
  for (int row = 0; row < kSide; ++row) {
    const Pair* weights = projection.weights(row, 0);
    size_t i = 0;
    for (; i + kTogether <= fingerprints.size(); i += kTogether) {
      ProjectRow<kTogether>(vectors + i * pair_count, pair_count, weights, row, &frames[i]);
    }
    for (; i < fingerprints.size(); ++i) {
      ProjectRow<1>(vectors + i * pair_count, pair_count, weights, row, &frames[i]);
    }
  }
  simd::RoleHistory history;
  for (size_t i = 0; i < fingerprints.size(); ++i) {
    EvolveFrame(frames[i], frames[i], {}, history);
    fingerprints[i] = SignsOf(frames[i]);
  }
}

const char* TargetName() { return hwy::TargetName(HWY_TARGET); }

}  // namespace
}  // namespace misa::automaton::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace misa::automaton {

HWY_EXPORT(EvolveFrame);
HWY_EXPORT(FingerprintGroup);
HWY_EXPORT(TargetName);

std::string_view simd::InstructionSet() { return HWY_DYNAMIC_DISPATCH(TargetName)(); }

Outcome simd::Evolve(const Frame& start, Frame& end, const Limits& limits, RoleHistory& history) {
  return HWY_DYNAMIC_DISPATCH(EvolveFrame)(start, end, limits, history);
}

bool simd::Oscillates(const RoleHistory& history, int last_tick, const Limits& limits) {
  std::array<int, kWindow + 1> counts{};
  for (const auto& ring : history) {
    const uint64_t changing = CellsBreaking(1, ring, last_tick);
    if (changing == 0) continue;
    for (int period = kShortestPeriod; period <= limits.longest_period; ++period) {
      counts[period] += std::popcount(changing & ~CellsBreaking(period, ring, last_tick));
    }
  }
  return std::ranges::max(counts) >= limits.oscillating_cell_count;
}

int SimdBackend::ThreadsFor(int frame_count) const {
  constexpr int kFramesWorthAThread = 4;  // Starting one costs about as much as two frames.
  return std::clamp(frame_count / kFramesWorthAThread, 1, thread_count_);
}

absl::Status SimdBackend::Evolve(absl::Span<const Frame> starts, absl::Span<Frame> ends,
                                 absl::Span<Outcome> outcomes, const Limits& limits) const {
  return ForEachIndex(starts.size(), ThreadsFor(starts.size()), [&](int i) {
    simd::RoleHistory history;
    outcomes[i] = simd::Evolve(starts[i], ends[i], limits, history);
    return absl::OkStatus();
  });
}

absl::Status SimdBackend::TakeFingerprints(const UnitVectors& vectors,
                                           absl::Span<Fingerprint> fingerprints) const {
  const auto projection = Projection::Covering(vectors.pair_count());
  const int thread_count = ThreadsFor(vectors.size());
  const int group_size = std::clamp(vectors.size() / thread_count, 1, simd::kLargestGroup);
  const int group_count = (vectors.size() + group_size - 1) / group_size;
  return ForEachIndex(group_count, thread_count, [&](int group) {
    const int first = group * group_size;
    HWY_DYNAMIC_DISPATCH(FingerprintGroup)(*projection, vectors[first], vectors.pair_count(),
                                           fingerprints.subspan(first, group_size));
    return absl::OkStatus();
  });
}

}  // namespace misa::automaton
#endif  // HWY_ONCE
