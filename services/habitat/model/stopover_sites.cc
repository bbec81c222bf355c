#include "services/habitat/model/stopover_sites.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>

namespace misa::habitat {
namespace {

std::map<int, double> DaysByAnimal(absl::Span<const SiteVisit> visits) {
  std::map<int, double> days;
  for (const SiteVisit& visit : visits) days[visit.animal] += visit.days();
  return days;
}

// The site's visits are the places of `scores` from `first` on.
SiteRating Rate(const Site& site, const Scores& scores, size_t first) {
  SiteRating rating;
  if (!scores.contributions.empty()) rating.contributions.resize(scores.conditions.column_count());
  double days = 0;
  double suitable_days = 0;
  double outside_days = 0;
  for (size_t i = 0; i < site.visits.size(); ++i) {
    const float suitability = scores.suitabilities[first + i];
    if (std::isnan(suitability)) continue;
    const double weight = site.visits[i].days();
    days += weight;
    suitable_days += weight * suitability;
    if (scores.outside[first + i]) outside_days += weight;
    for (size_t input = 0; input < rating.contributions.size(); ++input) {
      rating.contributions[input] += weight * scores.contributions_at(first + i)[input];
    }
  }
  if (days == 0) return {};
  rating.suitability = suitable_days / days;
  rating.outside = outside_days > days / 2;
  for (double& contribution : rating.contributions) contribution /= days;
  return rating;
}

}  // namespace

double SiteVisit::days() const { return absl::ToDoubleHours(stopover.end - stopover.start) / 24; }

int Site::AnimalCount() const { return DaysByAnimal(visits).size(); }

double Site::Days() const {
  double days = 0;
  for (const SiteVisit& visit : visits) days += visit.days();
  return days;
}

double Site::Use() const {
  double use = 0;
  for (const auto& [animal, days] : DaysByAnimal(visits)) use += std::sqrt(days);
  return use;
}

std::vector<Site> FindSites(std::vector<SiteVisit> visits, double radius_km) {
  std::ranges::stable_sort(visits, std::greater(), &SiteVisit::days);
  std::vector<Site> sites;
  std::vector<geo::Vector> founders;
  for (const SiteVisit& visit : visits) {
    const geo::Vector place = geo::ToVector(visit.stopover.place);
    const auto nearest = std::ranges::max_element(
        founders, {}, [&](geo::Vector founder) { return geo::Dot(founder, place); });
    if (nearest != founders.end() && geo::DistanceKm(*nearest, place) <= radius_km) {
      sites[nearest - founders.begin()].visits.push_back(visit);
    } else {
      founders.push_back(place);
      sites.push_back({visit.stopover.place, {visit}});
    }
  }
  return sites;
}

absl::StatusOr<std::vector<SiteRating>> RateSites(const Scorer& scorer,
                                                  absl::Span<const Site> sites, Detail detail) {
  std::vector<Fix> places;
  for (const Site& site : sites) {
    for (const auto& [animal, stopover] : site.visits) {
      places.push_back({stopover.start + (stopover.end - stopover.start) / 2, stopover.place});
    }
  }
  ABSL_ASSIGN_OR_RETURN(const Scores scores, scorer.Score(places, detail));
  std::vector<SiteRating> ratings;
  size_t first = 0;
  for (const Site& site : sites) {
    ratings.push_back(Rate(site, scores, first));
    first += site.visits.size();
  }
  return ratings;
}

}  // namespace misa::habitat
