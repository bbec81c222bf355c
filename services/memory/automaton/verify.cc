#include "services/memory/automaton/verify.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"

#include "services/memory/automaton/frame.h"

namespace misa::automaton {
namespace {

constexpr int kSmoothKind = 2;

// A smooth frame takes long enough to be tested for oscillation.
void Blur(Frame& frame) {
  for (int pass = 0; pass < 24; ++pass) {
    const Frame before = frame;
    const unsigned step = pass % 2 == 0 ? 1 : kSide;
    for (unsigned cell = 0; cell < kCellCount; ++cell) {
      frame[cell] = (before[cell] + before[(cell + step) % kCellCount]) / 2;
    }
  }
}

Frame TrialFrame(int kind, uint64_t seed) {
  constexpr std::array<float, kTrialKindCount> kScales = {
      1, 2, 1, 3, std::numeric_limits<float>::max(), std::numeric_limits<float>::min()};
  Frame frame = RandomFrame(seed);
  for (float& cell : frame) {
    cell *= kScales[kind];
    if (kind == 1) cell = std::round(cell) / 2;  // With zeros of both signs.
  }
  if (kind == kSmoothKind) Blur(frame);
  return frame;
}

absl::Status Differs(std::string_view where) {
  return Error(absl::StatusCode::kInternal, "RESULTS_DIFFER", where);
}

absl::Status VerifyFrames(const Backend& tested, const Backend& reference,
                          absl::Span<const Frame> starts, const Limits& limits) {
  ABSL_ASSIGN_OR_RETURN(const Results expected, ResultsOf(reference, starts, limits));
  ABSL_ASSIGN_OR_RETURN(const Results seen, ResultsOf(tested, starts, limits));
  return CompareResults(seen, expected);
}

// A ramp, a smooth band and a flat one. Waves keep changing its roles beyond the first checked
// tick.
Frame WavyFrame() {
  Frame frame = TrialFrame(kSmoothKind, 2);
  for (int cell = kCellCount / 4; cell < kCellCount; ++cell) {
    const bool is_flat = cell < kCellCount / 4 + 5 * kSide;
    frame[cell] = is_flat ? -1.0F : (cell % kSide) / 32.0F - 1;
  }
  return frame;
}

// No frame is known in which even one cell oscillates. But with periods up to the whole window,
// every cell counts that changes its role at all. The two must then agree on the very threshold at
// which a frame stops oscillating.
absl::Status VerifyOscillation(const Backend& tested, const Backend& reference) {
  const std::vector<Frame> starts = {WavyFrame()};
  const auto needing = [](int cell_count) {
    return Limits{.max_tick_count = kFirstCheckedTick,
                  .oscillating_cell_count = cell_count,
                  .longest_period = kWindow};
  };
  int count = 0;
  for (int step = kCellCount; step > 0; step /= 2) {
    ABSL_ASSIGN_OR_RETURN(const Results tried, ResultsOf(reference, starts, needing(count + step)));
    if (tried.outcomes.front().state == State::kOscillating) count += step;
  }
  if (count == 0) return Differs("the reference saw no cell of a wavy frame change its role");
  ABSL_RETURN_IF_ERROR(VerifyFrames(tested, reference, starts, needing(count)));
  return VerifyFrames(tested, reference, starts, needing(count + 1));
}

}  // namespace

std::vector<Frame> TrialFrames(int count, uint64_t seed) {
  std::vector<Frame> frames(count);
  for (int i = 0; i < count; ++i) frames[i] = TrialFrame(i % kTrialKindCount, (seed << 32) + i);
  return frames;
}

UnitVectors TrialVectors(int count, int length, uint64_t seed) {
  std::vector<float> numbers;
  for (seed <<= 32; numbers.size() < count * length; ++seed) {
    const Frame more = RandomFrame(seed);
    numbers.insert(numbers.end(), more.begin(), more.end());
  }
  numbers.resize(count * length);
  return UnitVectors::Create(numbers, length).value();
}

absl::StatusOr<Results> ResultsOf(const Backend& backend, absl::Span<const Frame> starts,
                                  const Limits& limits) {
  Results results(starts.size());
  ABSL_RETURN_IF_ERROR(backend.Evolve(starts, absl::MakeSpan(results.ends),
                                      absl::MakeSpan(results.outcomes), limits));
  return results;
}

absl::Status CompareResults(const Results& seen, const Results& expected) {
  const auto bits = [](float cell) { return std::bit_cast<uint32_t>(cell); };
  for (size_t i = 0; i < seen.ends.size(); ++i) {
    const Outcome got = seen.outcomes[i];
    const Outcome right = expected.outcomes[i];
    if (got != right) {
      return Differs(absl::StrCat("frame ", i, " stopped at tick ", got.tick_count, " in state ",
                                  got.state, ", not at tick ", right.tick_count, " in state ",
                                  right.state));
    }
    const auto [cell, right_cell] =
        std::ranges::mismatch(seen.ends[i], expected.ends[i], {}, bits, bits);
    if (cell != seen.ends[i].end()) {
      return Differs(absl::StrFormat("cell %d of frame %d is %.9g, not %.9g",
                                     cell - seen.ends[i].begin(), i, *cell, *right_cell));
    }
  }
  return absl::OkStatus();
}

absl::Status VerifyVectors(const Backend& tested, const Backend& reference,
                           const UnitVectors& vectors) {
  std::vector<Fingerprint> expected(vectors.size());
  std::vector<Fingerprint> seen(vectors.size());
  ABSL_RETURN_IF_ERROR(reference.TakeFingerprints(vectors, absl::MakeSpan(expected)));
  ABSL_RETURN_IF_ERROR(tested.TakeFingerprints(vectors, absl::MakeSpan(seen)));
  if (seen == expected) return absl::OkStatus();
  const auto index = std::ranges::mismatch(seen, expected).in1 - seen.begin();
  return Differs(absl::StrCat("vector ", index, " gave the wrong fingerprint"));
}

absl::Status Verify(const Backend& tested, const Backend& reference, int count, uint64_t seed) {
  const std::vector<Frame> starts = TrialFrames(count, seed);
  ABSL_RETURN_IF_ERROR(VerifyFrames(tested, reference, starts, {}));
  const auto one_of_each = absl::MakeConstSpan(starts).subspan(0, kTrialKindCount);
  // Rounding differences fade as a frame converges, and are plainest early on.
  ABSL_RETURN_IF_ERROR(VerifyFrames(tested, reference, one_of_each, {.max_tick_count = 3}));
  ABSL_RETURN_IF_ERROR(VerifyOscillation(tested, reference));
  return VerifyVectors(tested, reference, TrialVectors(count, 61, seed));
}

}  // namespace misa::automaton
