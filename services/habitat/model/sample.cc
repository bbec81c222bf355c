#include "services/habitat/model/sample.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <numbers>
#include <random>
#include <utility>

#include "absl/strings/str_cat.h"

#include "services/habitat/layers/land.h"

namespace misa::habitat {
namespace {

using Days = std::vector<Fix>;  // One animal's, with one fix each.
using Settings = v1::HabitatSettings;

constexpr double kOneSurfaceShare = 0.9;
constexpr double kLeastAvailabilityKm = 1;
constexpr int kAvailablePlacesWanted = 30'000;
constexpr int kFewestAvailablePerUsed = 3;
constexpr int kMostAvailablePerUsed = 20;
constexpr int kDrawsPerAvailablePlace = 50;  // On an islet, most draws fall into the sea.

// Any fix of the day, since a fixed hour would find the animals always asleep or always feeding.
Days PickOneFixADay(absl::Span<const Fix> fixes, std::mt19937_64& random) {
  const auto day_of = [](const Fix& fix) {
    return absl::ToCivilDay(fix.time, absl::UTCTimeZone());
  };
  Days days;
  for (const auto* first = fixes.begin(); first != fixes.end();) {
    const auto* end = std::ranges::upper_bound(first, fixes.end(), day_of(*first), {}, day_of);
    days.push_back(first[random() % (end - first)]);
    first = end;
  }
  return days;
}

// Nearly the distance between the two places that lie farthest apart.
double ReachKm(const Days& days) {
  const auto farthest_from = [&](geo::LatLng from) {
    return std::ranges::max(days, {},
                            [&](const Fix& to) { return geo::DistanceKm(from, to.place); })
        .place;
  };
  const geo::LatLng end = farthest_from(days.front().place);
  return geo::DistanceKm(end, farthest_from(end));
}

// The upper quartile, so that short tracks and residents do not hide a study's migrants.
double UsualAvailabilityKm(absl::Span<const Days> animals) {
  std::vector<double> reaches;
  std::ranges::transform(animals, std::back_inserter(reaches), ReachKm);
  std::ranges::sort(reaches);
  return std::clamp(std::ceil(reaches[reaches.size() * 3 / 4]), kLeastAvailabilityKm,
                    kMigrantAvailabilityKm);
}

Surface UsualSurface(absl::Span<const Days> animals) {
  double land_share = 0;
  for (const Days& days : animals) {
    const double on_land = std::ranges::count_if(days, IsLand, &Fix::place);
    land_share += on_land / days.size() / animals.size();
  }
  if (land_share >= kOneSurfaceShare) return Settings::SURFACE_LAND;
  return 1 - land_share >= kOneSurfaceShare ? Settings::SURFACE_SEA : Settings::SURFACE_UNSPECIFIED;
}

size_t CountDays(absl::Span<const Days> animals, size_t most_of_one = SIZE_MAX) {
  size_t count = 0;
  for (const Days& days : animals) count += std::min(days.size(), most_of_one);
  return count;
}

// Thins the longest tracks, whose days weigh least.
void ThinToLimit(std::vector<Days>& animals, std::mt19937_64& random) {
  size_t most = kMostUsedPlaces;
  while (most > 1 && CountDays(animals, most) > kMostUsedPlaces) most = most * 19 / 20;
  for (Days& days : animals) {
    Days kept;
    std::ranges::sample(days, std::back_inserter(kept), most, random);
    days = std::move(kept);
  }
}

// Evenly over a cap of the sphere, whose area grows with the square of its chord.
geo::LatLng DrawWithin(const geo::LocalFrame& around, double radius_km, std::mt19937_64& random) {
  constexpr double kDiameterKm = 2 * geo::kEarthRadiusKm;
  std::uniform_real_distribution<double> share;
  const double km =
      kDiameterKm * std::asin(std::sqrt(share(random)) * std::sin(radius_km / kDiameterKm));
  const double bearing = 2 * std::numbers::pi * share(random);
  return geo::ToLatLng(around.Unproject({km * std::sin(bearing), km * std::cos(bearing)}));
}

absl::Time DrawTimeInYearOf(absl::Time time, std::mt19937_64& random) {
  const absl::TimeZone utc = absl::UTCTimeZone();
  return absl::FromCivil(absl::ToCivilYear(time, utc), utc) + absl::Hours(random() % (365 * 24));
}

// Up to `count`.
std::vector<Fix> DrawAvailable(const Fix& used, const Sample& sample, bool any_month, int count,
                               std::mt19937_64& random) {
  Surface surface = sample.surface;
  if (surface == Settings::SURFACE_UNSPECIFIED) {
    surface = IsLand(used.place) ? Settings::SURFACE_LAND : Settings::SURFACE_SEA;
  }
  const geo::LocalFrame around(used.place);
  std::vector<Fix> available;
  for (int draw = 0; draw < count * kDrawsPerAvailablePlace && std::ssize(available) < count;
       ++draw) {
    const geo::LatLng place = DrawWithin(around, sample.availability_km, random);
    if (!IsOn(surface, place)) continue;
    available.push_back({any_month ? DrawTimeInYearOf(used.time, random) : used.time, place});
  }
  return available;
}

void AddAnimal(const Days& days, bool any_month, int available_per_used, std::mt19937_64& random,
               Sample& sample) {
  const auto add = [&](const Fix& place, bool used, float weight) {
    sample.places.push_back(place);
    sample.used.push_back(used);
    sample.weights.push_back(weight);
    sample.animals.push_back(sample.animal_count);
  };
  const size_t size_before = sample.places.size();
  const float weight = 1.0F / std::max<int>(days.size(), kFullWeightDays);
  for (const Fix& used : days) {
    const std::vector<Fix> available =
        DrawAvailable(used, sample, any_month, available_per_used, random);
    if (available.empty()) continue;
    add(used, true, weight);
    for (const Fix& place : available) add(place, false, weight / available.size());
  }
  if (sample.places.size() > size_before) ++sample.animal_count;
}

absl::Status TooFewDays(const Sample& sample, int count) {
  const std::string_view advice = sample.surface == Settings::SURFACE_SEA
                                      ? " at sea. Try another --surface."
                                      : " on land. Try another --surface.";
  return FailedPrecondition("TOO_LITTLE_DATA",
                            absl::StrCat("A habitat model needs fixes on ", kFewestUsedPlaces,
                                         " animal-days, and there are ", count,
                                         sample.off_surface_count == 0 ? "." : advice));
}

}  // namespace

bool IsOn(Surface surface, geo::LatLng place) {
  if (surface == Settings::SURFACE_LAND) return IsLand(place);
  return surface != Settings::SURFACE_SEA || !IsLand(place);
}

absl::StatusOr<Sample> DrawSample(absl::Span<const Track> tracks, const Settings& settings,
                                  uint64_t seed) {
  std::mt19937_64 random(seed);
  std::vector<Days> animals;
  std::vector<std::string_view> names;
  for (const Track& track : tracks) {
    if (track.fixes.empty()) continue;
    animals.push_back(PickOneFixADay(track.fixes, random));
    names.emplace_back(track.animal);
  }
  Sample sample{.availability_km = settings.availability_km(), .surface = settings.surface()};
  if (animals.empty()) return TooFewDays(sample, 0);
  if (sample.availability_km == 0) sample.availability_km = UsualAvailabilityKm(animals);
  if (sample.surface == Settings::SURFACE_UNSPECIFIED) sample.surface = UsualSurface(animals);

  // A crossing of the sea, with no available place like it, would pass for the best of habitats.
  for (Days& days : animals) {
    sample.off_surface_count +=
        std::erase_if(days, [&](const Fix& fix) { return !IsOn(sample.surface, fix.place); });
  }
  ThinToLimit(animals, random);
  const int available_per_used =
      std::clamp<int>(kAvailablePlacesWanted / std::max<size_t>(CountDays(animals), 1),
                      kFewestAvailablePerUsed, kMostAvailablePerUsed);
  for (size_t i = 0; i < animals.size(); ++i) {
    AddAnimal(animals[i], settings.any_month(), available_per_used, random, sample);
    sample.animal_names.resize(sample.animal_count, std::string(names[i]));
  }
  const int used_count = std::ranges::count(sample.used, true);
  if (used_count < kFewestUsedPlaces) return TooFewDays(sample, used_count);
  return sample;
}

}  // namespace misa::habitat
