#include "services/route/model/library.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>
#include <utility>

namespace misa::route {

std::vector<Library::Animal> Library::Select(absl::Span<const Track> tracks, uint64_t seed) {
  std::vector<int> order(tracks.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::shuffle(order, std::mt19937_64(seed));

  std::vector<Animal> animals;
  double day_count = 0;
  for (const int index : order) {
    const auto& [name, fixes] = tracks[index];
    if (fixes.empty()) continue;
    const absl::Time start = fixes.back().time - absl::Hours(24) * kMaxDaysPerAnimal;
    const auto first = std::ranges::lower_bound(fixes, start, {}, &Fix::time);
    std::vector<Point> points =
        Thin(ToPoints(absl::MakeSpan(fixes).subspan(first - fixes.begin())));
    const double days = points.back().day - points.front().day;
    if (days < 1) continue;
    day_count += days;
    if (day_count > kMaxDays) break;
    animals.push_back({name, std::move(points)});
  }
  return animals;
}

Library::Library(std::vector<Animal> animals) : animals_(std::move(animals)) {
  std::vector<Timeline> timelines;
  timelines.reserve(animals_.size());
  for (const Animal& animal : animals_) timelines.emplace_back(animal.points);
  scales_ = MeasureScales(timelines);

  for (const Timeline timeline : timelines) {
    auto& phases = days_.emplace_back();
    for (int phase = 0; phase < kPhaseCount; ++phase) {
      const double time_of_day = static_cast<double>(phase) / kPhaseCount;
      const double last_day = std::floor(timeline.back().day - time_of_day) + time_of_day;
      phases[phase] = DescribeDays(timeline, last_day, kMaxDaysPerAnimal, scales_);
    }
  }
}

absl::Span<const Day> Library::DaysOf(int animal, double day) const {
  return days_[animal][std::lround((day - std::floor(day)) * kPhaseCount) % kPhaseCount];
}

int64_t Library::CountBytes() const {
  size_t bytes = 0;
  for (const Animal& animal : animals_) bytes += animal.points.capacity() * sizeof(Point);
  for (const auto& phases : days_) {
    for (const std::vector<Day>& days : phases) bytes += days.capacity() * sizeof(Day);
  }
  return static_cast<int64_t>(bytes);
}

std::vector<int> Library::Identify(std::string_view name, Timeline history) const {
  std::vector<int> found;
  for (int i = 0; i < animals_.size(); ++i) {
    const bool named = !name.empty() && animals_[i].name == name;
    if (named || LiesOn(history, animals_[i].points)) found.push_back(i);
  }
  return found;
}

}  // namespace misa::route
