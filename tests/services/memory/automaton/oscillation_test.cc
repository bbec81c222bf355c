// No frame is known to oscillate. So the test for it is tried in two halves: the roles that each
// back end records, and its verdict on made-up roles.

#include <algorithm>
#include <array>
#include <deque>
#include <string>
#include <vector>

#include "hwy/targets.h"

#include "services/memory/automaton/gpu/tile.h"
#include "services/memory/automaton/scalar.h"
#include "services/memory/automaton/simd.h"
#include "services/memory/automaton/verify.h"
#include "tests/services/memory/automaton/emulation/cuda_runtime.h"
#include "tests/support/status.h"

namespace misa::automaton {
namespace {

using scalar::Role;
using Window = std::deque<scalar::Roles>;

constexpr int kLastTick = 71;  // The window then wraps around its ring.

template <typename Word, size_t kRingCount>
void FillRings(const Window& window, std::array<RoleRing<Word>, kRingCount>& rings) {
  constexpr int kBits = kCellCount / kRingCount;
  rings = {};
  for (int age = 0; age < kWindow; ++age) {
    for (int cell = 0; cell < kCellCount; ++cell) {
      RoleBits<Word>& bits = rings[cell / kBits][SlotOf(kLastTick - age)];
      const Role role = window[kWindow - 1 - age][cell];
      bits.troughs |= Word{role == Role::kTrough} << cell % kBits;
      bits.peaks |= Word{role == Role::kPeak} << cell % kBits;
    }
  }
}

using GpuRings = std::array<RoleRing<uint32_t>, gpu::kThreadsPerFrame>;

// Between a ring for each thread, and the GPU's own layout.
template <typename To>
To Transposed(const auto& from) {
  To to{};
  for (size_t i = 0; i < from.size(); ++i) {
    for (size_t j = 0; j < to.size(); ++j) to[j][i] = from[i][j];
  }
  return to;
}

// Each cell's roles through the window. They are sorted, since back ends order cells as they like.
template <typename Word, size_t kRingCount>
std::vector<std::string> Stories(const std::array<RoleRing<Word>, kRingCount>& rings) {
  constexpr int kBits = kCellCount / kRingCount;
  std::vector<std::string> stories(kCellCount);
  for (int cell = 0; cell < kCellCount; ++cell) {
    for (const RoleBits<Word>& bits : rings[cell / kBits]) {
      const int bit = cell % kBits;
      stories[cell] += "stp?"[(bits.troughs >> bit & 1) + 2 * (bits.peaks >> bit & 1)];
    }
  }
  std::ranges::sort(stories);
  return stories;
}

TEST(Oscillation, FastBackEndsRecordEveryCellsRoles) {
  // Its waves keep changing roles, and it has flat cells, which are both least and greatest.
  Frame start;
  for (int cell = 0; cell < kCellCount; ++cell) start[cell] = (cell % kSide) / 32.0F - 1;
  std::copy_n(TrialFrames(3, 0).back().begin(), kCellCount / 4, start.begin());
  std::fill_n(start.begin() + kCellCount / 4, 5 * kSide, -1.0F);
  Window window;
  Frame frame = start;
  for (int tick = 1; tick <= kLastTick; ++tick) {
    frame = scalar::Tick(frame);
    if (tick > kLastTick - kWindow) window.push_back(scalar::RolesOf(frame));
  }
  ASSERT_NE(window.front(), window.back());
  simd::RoleHistory history;
  FillRings(window, history);
  const std::vector<std::string> expected = Stories(history);

  const Limits limits{.max_tick_count = kLastTick};
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    history = {};
    EXPECT_EQ(simd::Evolve(start, frame, limits, history).tick_count, kLastTick);
    EXPECT_EQ(Stories(history), expected) << hwy::TargetName(target);
  }
  hwy::SetSupportedTargetsForTest(0);

  gpu::RoleHistory on_gpu{};
  emulation::RunBlocks(1, gpu::kThreadsPerFrame, [&] {
    gpu::Tile tile(start);
    gpu::EvolveTile(tile, {&on_gpu, threadIdx.x}, limits);
  });
  EXPECT_EQ(Stories(Transposed<GpuRings>(on_gpu)), expected);
}

// The scalar verdict, which the others must share.
bool AllSayItOscillates(const Window& window) {
  const bool verdict = scalar::Oscillates(window, {});
  simd::RoleHistory history;
  FillRings(window, history);
  EXPECT_EQ(simd::Oscillates(history, kLastTick, {}), verdict);

  GpuRings rings;
  FillRings(window, rings);
  auto on_gpu = Transposed<gpu::RoleHistory>(rings);
  int agreeing_count = 0;
  emulation::RunBlocks(2, gpu::kThreadsPerFrame, [&] {
    if (gpu::Oscillates({&on_gpu, threadIdx.x}, kLastTick, {}) == verdict) ++agreeing_count;
  });
  EXPECT_EQ(agreeing_count, 2 * gpu::kThreadsPerFrame);
  return verdict;
}

// Makes `count` cells, spread over the frame, take `role` once in every `period` frames.
Window Blinking(int count, int period, Role role = Role::kPeak, Window window = Window(kWindow)) {
  for (int i = 0; i < count; ++i) {
    for (int t = period - 1; t < kWindow; t += period) window[t][i * 97 + period] = role;
  }
  return window;
}

TEST(Oscillation, NeedsFortyOneCellsOfAPeriodFromTwoToTen) {
  for (int period = 2; period <= 10; ++period) {
    EXPECT_TRUE(AllSayItOscillates(Blinking(41, period, Role::kPeak))) << period;
    EXPECT_TRUE(AllSayItOscillates(Blinking(41, period, Role::kSlope))) << period;
    EXPECT_FALSE(AllSayItOscillates(Blinking(40, period))) << period;
  }
  EXPECT_FALSE(AllSayItOscillates(Blinking(41, 1)));
  EXPECT_FALSE(AllSayItOscillates(Blinking(41, 11)));
}

TEST(Oscillation, AddsPeriodsOnlyWhereTheyShareAMultiple) {
  EXPECT_TRUE(AllSayItOscillates(Blinking(21, 2, Role::kPeak, Blinking(20, 3))));
  EXPECT_FALSE(AllSayItOscillates(Blinking(21, 4, Role::kPeak, Blinking(20, 3))));
}

TEST(Oscillation, NeedsThePeriodThroughTheWholeWindow) {
  for (int broken = 0; broken < kWindow; ++broken) {
    Window window = Blinking(41, 2);
    window[broken][2] = Role::kSlope;
    EXPECT_FALSE(AllSayItOscillates(window)) << broken;
  }
}

// Counts so many oscillating cells too many.
class MiscountingBackend final : public Backend {
 public:
  explicit MiscountingBackend(int surplus) : surplus_(surplus) {}

  std::string_view name() const override { return "miscounting"; }

  absl::Status Evolve(absl::Span<const Frame> starts, absl::Span<Frame> ends,
                      absl::Span<Outcome> outcomes, const Limits& limits) const override {
    Limits shifted = limits;
    shifted.oscillating_cell_count -= surplus_;
    return right_.Evolve(starts, ends, outcomes, shifted);
  }

  absl::Status TakeFingerprints(const UnitVectors& vectors,
                                absl::Span<Fingerprint> fingerprints) const override {
    return right_.TakeFingerprints(vectors, fingerprints);
  }

 private:
  const SimdBackend right_{1};
  const int surplus_;
};

TEST(Oscillation, ACountThatIsOffByOneFailsVerification) {
  const SimdBackend reference(1);
  EXPECT_EQ(Verify(MiscountingBackend(0), reference, 1), absl::OkStatus());
  for (const int surplus : {-kCellCount, -1, 1}) {
    EXPECT_EQ(testing::Reason(Verify(MiscountingBackend(surplus), reference, 1)), "RESULTS_DIFFER");
  }
}

TEST(Oscillation, IsCheckedEveryTenthTickFromSixtyOne) {
  std::vector<int> ticks;
  for (int tick = 1; tick < 90; ++tick) {
    if (ChecksOscillation(tick)) ticks.push_back(tick);
  }
  EXPECT_THAT(ticks, ::testing::ElementsAre(61, 71, 81));
}

}  // namespace
}  // namespace misa::automaton
