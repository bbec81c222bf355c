#include "services/memory/tools/samples.h"

#include <algorithm>
#include <array>

#include "services/memory/journeys/profile.h"

namespace misa::memory {
namespace {

constexpr auto kStretchDays = std::to_array({3, 5, 7, 10, 14, 21, 28});
constexpr size_t kFewestStretchFixes = 3;

struct Stretch {
  Waypoints path;
  int animal = 0;
};

// No two are the same, though most overlap.
void AddStretches(Waypoints track, int animal, std::vector<Stretch>& stretches) {
  const auto first_from = [&](const Waypoint* start, int days) {
    return std::ranges::lower_bound(start, track.end(), start->time + absl::Hours(24 * days), {},
                                    &Waypoint::time);
  };
  for (const Waypoint* start = track.begin(); start != track.end(); start = first_from(start, 1)) {
    size_t shorter_size = kFewestStretchFixes - 1;
    for (const int days : kStretchDays) {
      const size_t size = first_from(start, days) - start;
      if (size <= shorter_size) continue;
      stretches.push_back({{start, size}, animal});
      shorter_size = size;
    }
  }
}

}  // namespace

std::vector<Sample> DrawSamples(absl::Span<const Life> lives, size_t count,
                                std::mt19937_64& random) {
  std::vector<Stretch> journeys;
  std::vector<Stretch> stretches;
  for (int animal = 0; animal < lives.size(); ++animal) {
    for (const Journey& journey : lives[animal].journeys) {
      journeys.push_back({journey.path, animal});
    }
    AddStretches(lives[animal].track, animal, stretches);
  }
  std::vector<Sample> samples;
  const auto draw = [&](std::vector<Stretch>& pool, size_t most, bool is_journey) {
    std::ranges::shuffle(pool, random);
    for (const Stretch& stretch : absl::MakeSpan(pool).subspan(0, most)) {
      samples.push_back({ToUnitVector(Profile(stretch.path)), stretch.animal, is_journey});
    }
  };
  draw(journeys, count / 2, true);
  draw(stretches, count - samples.size(), false);
  std::ranges::shuffle(samples, random);
  return samples;
}

}  // namespace misa::memory
