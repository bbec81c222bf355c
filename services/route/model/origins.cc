#include "services/route/model/origins.h"

#include <algorithm>
#include <cmath>
#include <random>

#include "services/route/model/query.h"

namespace misa::route {
namespace {

// The fixes of one animal on one day.
struct AnimalDay {
  int animal = 0;
  std::vector<int> fixes;
};

std::vector<AnimalDay> GroupByDay(absl::Span<const Library::Animal> animals) {
  std::vector<AnimalDay> days;
  for (int animal = 0; animal < animals.size(); ++animal) {
    const Timeline points = animals[animal].points;
    for (int i = 0; i < points.size(); ++i) {
      if (i == 0 || std::floor(points[i].day) != std::floor(points[i - 1].day)) {
        days.push_back({animal});
      }
      days.back().fixes.push_back(i);
    }
  }
  return days;
}

Origin MakeOrigin(int animal, Timeline points, int fix) {
  const double day = points[fix].day;
  const auto* first = std::ranges::lower_bound(points, day - kHistoryDays, {}, &Point::day);
  Origin origin{.animal = animal, .history = absl::MakeSpan(first, &points[fix] + 1)};
  for (int knot = 0; knot < kKnotCount; ++knot) {
    const Estimate estimate = EstimateAt(points, day + kKnotDays[knot]);
    if (IsTruth(estimate, kKnotDays[knot])) origin.truth[knot] = estimate.place;
  }
  return origin;
}

}  // namespace

std::vector<Origin> PickOrigins(absl::Span<const Library::Animal> animals, int max_count,
                                int max_per_day, uint64_t seed) {
  std::mt19937_64 random(seed);
  std::vector<AnimalDay> days = GroupByDay(animals);
  std::ranges::shuffle(days, random);
  for (AnimalDay& day : days) std::ranges::shuffle(day.fixes, random);

  std::vector<Origin> origins;
  for (int round = 0; round < max_per_day; ++round) {
    for (const auto& [animal, fixes] : days) {
      if (origins.size() == max_count) return origins;
      if (round >= fixes.size()) continue;
      const Origin origin = MakeOrigin(animal, animals[animal].points, fixes[round]);
      const auto is_known = [](const auto& truth) { return truth.has_value(); };
      if (std::ranges::any_of(origin.truth, is_known)) origins.push_back(origin);
    }
  }
  return origins;
}

}  // namespace misa::route
