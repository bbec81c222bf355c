#include "services/memory/automaton/scalar.h"

#include <algorithm>
#include <cmath>

#include "services/memory/automaton/frame.h"

namespace misa::automaton {
namespace scalar {
namespace {

struct Neighbours {
  float lowest;
  float highest;
};

Neighbours NeighboursOf(const Frame& frame, unsigned cell) {
  const auto at = [&](unsigned down, unsigned right) {
    return frame[(cell / kSide + down) % kSide * kSide + (cell + right) % kSide];
  };
  const float north = at(kSide - 1, 0);
  const float south = at(1, 0);
  const float west = at(0, kSide - 1);
  const float east = at(0, 1);
  return {.lowest = std::min({north, south, west, east}),
          .highest = std::max({north, south, west, east})};
}

Role RoleOf(float x, Neighbours neighbours) {
  if (x <= neighbours.lowest) return Role::kTrough;
  if (x >= neighbours.highest) return Role::kPeak;
  return Role::kSlope;
}

float Advance(float x, Neighbours neighbours) {
  const auto towards = [x](float target, float rate) {
    return std::clamp(x + (target - x) * rate, -1.0F, 1.0F);
  };
  const Role role = RoleOf(x, neighbours);
  if (role == Role::kTrough) return towards(-1, kExtremeRate);
  if (role == Role::kPeak) return towards(1, kExtremeRate);
  return towards(neighbours.highest, kSlopeRate);
}

bool HasConverged(const Frame& before, const Frame& after) {
  uint64_t units = 0;
  for (int cell = 0; cell < kCellCount; ++cell) {
    const float change = std::min(std::abs(after[cell] - before[cell]), kLargestChange);
    units += std::lrint(change / kChangeUnit);
  }
  return units <= kConvergedUnits;
}

bool Repeats(const std::deque<Roles>& window, int cell, size_t period) {
  for (size_t i = period; i < window.size(); ++i) {
    if (window[i][cell] != window[i - period][cell]) return false;
  }
  return true;
}

}  // namespace

Roles RolesOf(const Frame& frame) {
  Roles roles;
  for (int cell = 0; cell < kCellCount; ++cell) {
    roles[cell] = RoleOf(frame[cell], NeighboursOf(frame, cell));
  }
  return roles;
}

Frame Tick(const Frame& frame) {
  Frame next;
  for (int cell = 0; cell < kCellCount; ++cell) {
    next[cell] = Advance(frame[cell], NeighboursOf(frame, cell));
  }
  return next;
}

bool Oscillates(const std::deque<Roles>& window, const Limits& limits) {
  for (int period = kShortestPeriod; period <= limits.longest_period; ++period) {
    int count = 0;
    for (int cell = 0; cell < kCellCount; ++cell) {
      const bool constant = Repeats(window, cell, 1);
      if (!constant && Repeats(window, cell, period)) ++count;
    }
    if (count >= limits.oscillating_cell_count) return true;
  }
  return false;
}

Outcome Evolve(Frame& frame, const Limits& limits) {
  std::deque<Roles> window;
  for (int tick = 1; tick <= limits.max_tick_count; ++tick) {
    const Frame before = frame;
    frame = Tick(before);
    if (HasConverged(before, frame)) return {tick, State::kConverged};

    if (tick >= kFirstRememberedTick) window.push_back(RolesOf(frame));
    if (window.size() > kWindow) window.pop_front();
    if (ChecksOscillation(tick) && Oscillates(window, limits)) {
      return {tick, State::kOscillating};
    }
  }
  return {limits.max_tick_count, State::kChaotic};
}

Frame Project(const UnitVectors& vectors, int index) {
  const auto projection = Projection::Covering(vectors.pair_count());
  std::array<int32_t, kCellCount> sums{};
  for (int pair = 0; pair < vectors.pair_count(); ++pair) {
    const Pair numbers = vectors[index][pair];
    for (int cell = 0; cell < kCellCount; ++cell) {
      const Pair weights = projection->weights(cell / kSide, pair)[cell % kSide];
      sums[cell] += numbers.first * weights.first + numbers.second * weights.second;
    }
  }
  Frame frame;
  std::ranges::transform(sums, frame.begin(), Squash);
  return frame;
}

}  // namespace scalar

absl::Status ScalarBackend::Evolve(absl::Span<const Frame> starts, absl::Span<Frame> ends,
                                   absl::Span<Outcome> outcomes, const Limits& limits) const {
  for (size_t i = 0; i < starts.size(); ++i) {
    ends[i] = starts[i];
    outcomes[i] = scalar::Evolve(ends[i], limits);
  }
  return absl::OkStatus();
}

absl::Status ScalarBackend::TakeFingerprints(const UnitVectors& vectors,
                                             absl::Span<Fingerprint> fingerprints) const {
  for (int i = 0; i < vectors.size(); ++i) {
    Frame frame = scalar::Project(vectors, i);
    scalar::Evolve(frame);
    fingerprints[i] = FingerprintOf(frame);
  }
  return absl::OkStatus();
}

}  // namespace misa::automaton
