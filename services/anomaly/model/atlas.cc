#include "services/anomaly/model/atlas.h"

#include <algorithm>
#include <limits>
#include <tuple>
#include <utility>

#include "absl/container/flat_hash_map.h"

namespace misa::anomaly {
namespace {

// Colonies differ, so nesting counts as usual over a region of several sites.
constexpr double kSitesPerRegion = 5;
constexpr int kRestSlackDays = 10;

// Long rests are usual where so many of the animals present took one.
constexpr double kLongRestHours = 48;
constexpr int kLeastRestingCount = 2;
constexpr double kLeastRestingShare = 1.0 / 3;

constexpr double kCellsPerSite = 4;
constexpr double kMostCellsPerDay = 200;

}  // namespace

bool Rest::IsNear(Point where, double radius_km, int day, int slack_days) const {
  const double half_days = hours / 48;
  return ChordKm(place, where) < radius_km &&
         DaysApartInYear(first_day + half_days, day) < half_days + slack_days;
}

Atlas::Atlas(std::vector<Animal> animals, double site_km)
    : animals_(std::move(animals)), site_km_(site_km) {
  const double cell_km = site_km / kCellsPerSite;
  absl::flat_hash_map<std::tuple<int64_t, int64_t, int64_t>, int> index_of_cell;
  const auto mark = [&](geo::Vector place, int animal) {
    const geo::Vector cell = geo::kEarthRadiusKm / cell_km * place;
    const auto [entry, is_new] = index_of_cell.try_emplace(
        {std::llround(cell.x), std::llround(cell.y), std::llround(cell.z)}, landmarks_.size());
    if (is_new) landmarks_.push_back({Point::Of(place), animal});
    int& only_animal = landmarks_[entry->second].only_animal;
    if (only_animal != animal) only_animal = kStranger;
  };
  for (int animal = 0; animal < animals_.size(); ++animal) {
    const Trail& trail = animals_[animal].trail;
    for (int64_t day = trail.first_day(); day < trail.end_day(); ++day) {
      const Point from = trail.At(day - 1);
      const Point to = trail.At(day);
      if (!to.is_known()) continue;
      mark(to.vector(), animal);
      if (!from.is_known()) continue;
      const int count = std::min(ChordKm(from, to) / cell_km + 1, kMostCellsPerDay);
      for (int i = 1; i < count; ++i) {
        mark(geo::Interpolate(from.vector(), to.vector(), static_cast<double>(i) / count), animal);
      }
    }
  }
}

int Atlas::Find(std::string_view name) const {
  const auto found = std::ranges::find(animals_, name, &Animal::name);
  return name.empty() || found == animals_.end() ? kStranger : found - animals_.begin();
}

int Atlas::FindByFirstFix(const Fix& fix) const {
  const auto found = std::ranges::find_if(animals_, [&](const Animal& animal) {
    return animal.first_fix.time == fix.time &&
           geo::DistanceKm(animal.first_fix.place, fix.place) < 0.001;
  });
  return found == animals_.end() ? kStranger : found - animals_.begin();
}

double Atlas::DistanceKm(Point place, int self) const {
  float least = std::numeric_limits<float>::infinity();
  for (const auto& [landmark, only_animal] : landmarks_) {
    const float x = landmark.x - place.x;
    const float y = landmark.y - place.y;
    const float z = landmark.z - place.z;
    const float squared = x * x + y * y + z * z;
    if (squared < least && (self == kStranger || only_animal != self)) least = squared;
  }
  return geo::kEarthRadiusKm * std::sqrt(least);
}

int Atlas::CountPresent(Point place, double radius_km, int day, int self) const {
  int count = 0;
  for (int animal = 0; animal < animals_.size(); ++animal) {
    if (animal == self) continue;
    const Trail& trail = animals_[animal].trail;
    count += std::ranges::any_of(Anniversaries(trail, day, 0), [&](int64_t then) {
      return trail.At(then).is_known() && ChordKm(trail.At(then), place) < radius_km;
    });
  }
  return count;
}

double Atlas::UsualRestHours(const Rest& like, int self) const {
  const double region_km = kSitesPerRegion * site_km_;
  int resting_count = 0;
  float longest = 0;
  for (int animal = 0; animal < animals_.size(); ++animal) {
    if (animal == self) continue;
    float its_longest = 0;
    for (const Rest& rest : animals_[animal].rests) {
      if (rest.IsLike(like) && rest.IsNear(like.place, region_km, like.first_day, kRestSlackDays)) {
        its_longest = std::max(its_longest, rest.hours);
      }
    }
    resting_count += its_longest > kLongRestHours;
    longest = std::max(longest, its_longest);
  }
  const bool is_usual = resting_count >= kLeastRestingCount &&
                        resting_count >= kLeastRestingShare * CountPresent(like.place, region_km,
                                                                           like.first_day, self);
  return is_usual ? longest : 0;
}

std::vector<int64_t> Anniversaries(const Trail& trail, int day, int slack_days) {
  std::vector<int64_t> days;
  const int64_t first_year = std::ceil((trail.first_day() - slack_days - day) / kDaysPerYear);
  for (int64_t year = first_year;; ++year) {
    const int64_t then = day + std::llround(year * kDaysPerYear);
    if (then >= trail.end_day() + slack_days) return days;
    days.push_back(then);
  }
}

}  // namespace misa::anomaly
