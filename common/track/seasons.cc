#include "common/track/seasons.h"

#include <algorithm>

#include "common/track/stays.h"

namespace misa {
namespace {

constexpr absl::Duration kOneDay = absl::Hours(24);

Season Describe(absl::Span<const Fix> all, size_t first, size_t last, const SeasonScales& scales) {
  const absl::Span<const Fix> fixes = all.subspan(first, last - first + 1);
  Season season{.start = fixes.front().time,
                .end = fixes.back().time,
                .open_start = first == 0,
                .open_end = last + 1 == all.size(),
                .origin = fixes.front().place,
                .destination = fixes.back().place,
                .fix_count = std::ssize(fixes)};
  if (season.distance_km() < scales.journey_km) return season;
  season.kind = season.open_end ? SeasonKind::kUnfinished : SeasonKind::kMigration;
  for (const Stay& stay : FindStays(fixes, scales.range_km, kOneDay * scales.stopover_days)) {
    season.stopovers.push_back(
        {fixes[stay.first].time, fixes[stay.last].time, geo::ToLatLng(stay.middle)});
  }
  return season;
}

}  // namespace

std::vector<Season> FindSeasons(absl::Span<const Fix> fixes, const SeasonScales& scales,
                                absl::Span<const SeasonCorrection> /*corrections*/) {
  if (fixes.empty()) return {};
  std::vector<Stay> homes;
  for (const Stay& stay : FindStays(fixes, scales.range_km, kOneDay * scales.residence_days)) {
    if (!homes.empty() && geo::DistanceKm(homes.back().middle, stay.middle) < scales.journey_km) {
      homes.back().last = stay.last;
    } else {
      homes.push_back(stay);
    }
  }
  std::vector<Season> seasons;
  size_t done = 0;
  for (const Stay& home : homes) {
    if (home.first > done) seasons.push_back(Describe(fixes, done, home.first, scales));
    Season& residence = seasons.emplace_back(Describe(fixes, home.first, home.last, scales));
    residence.kind = SeasonKind::kResidence;
    residence.origin = residence.destination = geo::ToLatLng(home.middle);
    residence.stopovers.clear();
    done = home.last;
  }
  if (seasons.empty() || done + 1 < fixes.size()) {
    seasons.push_back(Describe(fixes, done, fixes.size() - 1, scales));
  }
  return seasons;
}

}  // namespace misa
