// Joins a study's stopovers into sites, and rates them.

#ifndef MISA_SERVICES_HABITAT_MODEL_STOPOVER_SITES_H_
#define MISA_SERVICES_HABITAT_MODEL_STOPOVER_SITES_H_

#include <optional>
#include <vector>

#include "absl/types/span.h"

#include "common/base/status.h"
#include "common/geo/sphere.h"
#include "common/track/seasons.h"
#include "services/habitat/model/scorer.h"

namespace misa::habitat {

struct SiteVisit {
  double days() const;

  int animal = 0;  // Any number that tells it from the others.
  Stopover stopover;
};

struct Site {
  int AnimalCount() const;
  double Days() const;
  // Each animal counts with the square root of its days there, so that neither one long stay nor
  // one long-lived tag outweighs a site that many animals need.
  double Use() const;

  geo::LatLng center;
  std::vector<SiteVisit> visits;  // The longest first.
};

// The longest visit founds a site, which takes the others within `radius_km`, and so on. Unlike
// linking neighbours, that cannot chain a whole flyway into one site.
std::vector<Site> FindSites(std::vector<SiteVisit> visits, double radius_km);

// Means over a site's visits, each scored at its own place and time and weighed by its days.
struct SiteRating {
  std::optional<double> suitability;  // Empty if no layer has a value there.
  bool outside = false;               // Whether that holds for most of its days.
  std::vector<double> contributions;  // For each of the model's inputs, if they were asked for.
};

absl::StatusOr<std::vector<SiteRating>> RateSites(const Scorer& scorer,
                                                  absl::Span<const Site> sites, Detail detail);

}  // namespace misa::habitat

#endif  // MISA_SERVICES_HABITAT_MODEL_STOPOVER_SITES_H_
