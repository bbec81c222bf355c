#include "services/story/facts/measures.h"

#include <algorithm>
#include <cmath>
#include <queue>
#include <utility>

#include "absl/time/civil_time.h"

namespace misa::story {
namespace {

// The fixes between two that are kept, and the one of them that strays most from the straight way.
struct Stretch {
  bool operator<(const Stretch& other) const { return stray_km < other.stray_km; }

  size_t first = 0;
  size_t last = 0;
  size_t worst = 0;
  double stray_km = 0;
};

// The straight way is taken at an even speed, so that a long stay keeps its two ends.
Stretch MeasureStretch(std::span<const Fix> fixes, size_t first, size_t last) {
  Stretch stretch{first, last};
  const geo::Vector from = geo::ToVector(fixes[first].place);
  const geo::Vector to = geo::ToVector(fixes[last].place);
  for (size_t i = first + 1; i < last; ++i) {
    const double fraction =
        absl::FDivDuration(fixes[i].time - fixes[first].time, fixes[last].time - fixes[first].time);
    const double km =
        geo::DistanceKm(geo::Interpolate(from, to, fraction), geo::ToVector(fixes[i].place));
    if (km > stretch.stray_km) stretch = {first, last, i, km};
  }
  return stretch;
}

}  // namespace

std::span<const Fix> FixesBetween(std::span<const Fix> fixes, absl::Time start, absl::Time end) {
  const auto first = std::ranges::lower_bound(fixes, start, {}, &Fix::time);
  return {first, std::ranges::upper_bound(first, fixes.end(), end, {}, &Fix::time)};
}

std::vector<Fix> DailyFixes(std::span<const Fix> fixes) {
  const auto day = [](const Fix& fix) { return absl::ToCivilDay(fix.time, absl::UTCTimeZone()); };
  std::vector<Fix> daily;
  for (const Fix& fix : fixes) {
    if (!daily.empty() && day(daily.back()) == day(fix)) daily.pop_back();
    daily.push_back(fix);
  }
  return daily;
}

const Season* ChooseJourney(std::span<const Season> seasons, absl::Time begun_by, bool is_live) {
  double longest_km = 0;
  for (const Season& season : seasons) {
    if (season.is_journey()) longest_km = std::max(longest_km, season.distance_km());
  }
  const Season* chosen = nullptr;
  for (const Season& season : seasons) {
    if (!season.is_journey() || season.start > begun_by) continue;
    const bool is_under_way = is_live && &season == &seasons.back();
    if (begun_by != absl::InfiniteFuture() || is_under_way ||
        season.distance_km() >= longest_km / 2) {
      chosen = &season;
    }
  }
  return chosen;
}

Leap FarthestInADay(std::span<const Fix> fixes) {
  // An animal that turns back within the day is rare on a journey, so each fix is compared only
  // with the last one within 24 hours of it.
  Leap farthest;
  for (size_t from = 0, to = 0; from < fixes.size(); ++from) {
    while (to + 1 < fixes.size() && fixes[to + 1].time - fixes[from].time <= absl::Hours(24)) ++to;
    const double km = geo::DistanceKm(fixes[from].place, fixes[to].place);
    if (km >= farthest.distance_km) farthest = {fixes[from].time, km};
  }
  return farthest;
}

HomeRange MeasureRange(std::span<const Fix> fixes) {
  const std::vector<Fix> daily = DailyFixes(fixes);
  const auto each = [&](auto measure) {
    std::vector<double> values(daily.size());
    std::ranges::transform(daily, values.begin(), measure, &Fix::place);
    return values;
  };
  const geo::LocalFrame frame(daily.front().place);
  const auto offset = [&](geo::LatLng place) { return frame.Project(geo::ToVector(place)); };
  const geo::LatLng median = geo::ToLatLng(frame.Unproject(
      {QuantileOf(each([&](geo::LatLng place) { return offset(place).east_km; }), 0.5),
       QuantileOf(each([&](geo::LatLng place) { return offset(place).north_km; }), 0.5)}));

  HomeRange range;
  range.middle = *std::ranges::min_element(
      daily, {}, [&](const Fix& fix) { return geo::DistanceKm(median, fix.place); });
  const auto from_middle = [&](geo::LatLng place) {
    return geo::DistanceKm(range.middle.place, place);
  };
  range.radius_km = QuantileOf(each(from_middle), 0.9);
  range.farthest =
      *std::ranges::max_element(daily, {}, [&](const Fix& fix) { return from_middle(fix.place); });
  return range;
}

std::vector<Fix> ThinForMap(std::span<const Fix> fixes, size_t max_count) {
  if (fixes.size() <= 2) return {fixes.begin(), fixes.end()};
  constexpr double kUnseenKm = 0.001;
  std::vector<size_t> kept = {0, fixes.size() - 1};
  std::priority_queue<Stretch> stretches;
  stretches.push(MeasureStretch(fixes, 0, fixes.size() - 1));
  while (kept.size() < max_count && stretches.top().stray_km > kUnseenKm) {
    const Stretch stretch = stretches.top();
    stretches.pop();
    kept.push_back(stretch.worst);
    stretches.push(MeasureStretch(fixes, stretch.first, stretch.worst));
    stretches.push(MeasureStretch(fixes, stretch.worst, stretch.last));
  }
  std::ranges::sort(kept);
  std::vector<Fix> line(kept.size());
  std::ranges::transform(kept, line.begin(), [&](size_t index) { return fixes[index]; });
  return line;
}

double QuantileOf(std::vector<double> values, double share) {
  const auto rank = static_cast<ptrdiff_t>(std::ceil(share * static_cast<double>(values.size())));
  const auto nth = values.begin() + std::max<ptrdiff_t>(rank - 1, 0);
  std::ranges::nth_element(values, nth);
  return *nth;
}

}  // namespace misa::story
