#include "services/story/facts/geography.h"

#include <algorithm>
#include <optional>
#include <utility>

namespace misa::story {
namespace {

constexpr double kNearTownKm = 60;
constexpr double kLandmarkTownKm = 150;  // From so far, a town still helps a reader.
constexpr double kRouteSampleKm = 15;
// A route that goes less far in a range, a desert or a sea has only touched it.
constexpr double kPassageKm = 40;

bool IsLandmark(const PlaceName& place) {
  return place.kind == PlaceKind::kMountains || place.kind == PlaceKind::kDesert;
}

Phrase CountryPhrase(const std::string& name) { return PlacePhrase({name, PlaceKind::kCountry}); }

Phrase LandOf(const PlaceDescription& description) {
  if (!description.sea.empty()) return PlacePhrase({description.sea, PlaceKind::kSea});
  return description.country.empty() ? Phrase() : CountryPhrase(description.country);
}

// Notes the places in which a route goes at least some distance.
class PassageLog {
 public:
  explicit PassageLog(double least_km) : least_km_(least_km) {}

  void Visit(const PlaceName& name, geo::LatLng place) {
    auto entry = std::ranges::find(entries_, name, &Entry::name);
    if (entry == entries_.end()) entry = entries_.insert(entry, {name, place});
    entry->reach_km = std::max(entry->reach_km, geo::DistanceKm(entry->first, place));
  }

  std::vector<PlaceName> Names() const {
    std::vector<PlaceName> names;
    for (const Entry& entry : entries_) {
      if (entry.reach_km >= least_km_) names.push_back(entry.name);
    }
    return names;
  }

 private:
  struct Entry {
    PlaceName name;
    geo::LatLng first;
    double reach_km = 0;
  };

  double least_km_;
  std::vector<Entry> entries_;
};

}  // namespace

Phrase PlacePhrase(const PlaceName& place) { return PlaceValue(place.name, WithArticle(place)); }

PlaceDescription Geography::Describe(geo::LatLng place) const {
  return gazetteer_ == nullptr ? PlaceDescription() : gazetteer_->Describe(place, uncertainty_km_);
}

Phrase Geography::TownWithin(double km, const PlaceDescription& description) const {
  const std::optional<NearestTown>& town = description.town;
  if (!town || town->distance_km + uncertainty_km_ > km) return {};
  // "Near A in B" would put the town in the wrong country.
  if (!description.country.empty() && description.country != town->country) return {};
  return PlacePhrase({town->name, PlaceKind::kTown});
}

Phrase Geography::Where(geo::LatLng place) const {
  const PlaceDescription description = Describe(place);
  const Phrase town = TownWithin(kNearTownKm, description);
  const Phrase land = LandOf(description);
  const Phrase far_town = TownWithin(kLandmarkTownKm, description);
  if (!description.sea.empty()) return "in " + land + IfAny(" off ", far_town);
  if (land.empty() && description.border_countries.size() == 2) {
    return "near the border of " + CountryPhrase(description.border_countries[0]) + " and " +
           CountryPhrase(description.border_countries[1]);
  }
  if (!town.empty()) return "near " + town + IfAny(" in ", land);
  const auto landmark = std::ranges::find_if(description.regions, IsLandmark);
  if (landmark != description.regions.end()) {
    return "in " + PlacePhrase(*landmark) + IfAny(" in ", land);
  }
  if (description.town && !far_town.empty() && !description.town->direction.empty()) {
    return DirectionValue(description.town->direction) + " of " + far_town + IfAny(" in ", land);
  }
  const auto island = std::ranges::find(description.regions, PlaceKind::kIsland, &PlaceName::kind);
  if (island != description.regions.end() && island->name != description.country) {
    const Phrase name = PlacePhrase(*island);
    return (name.text.starts_with("the ") ? "in " : "on ") + name + IfAny(" in ", land);
  }
  return IfAny(description.is_near_coast ? "near the coast of " : "in ", land);
}

Phrase Geography::Land(geo::LatLng place) const { return LandOf(Describe(place)); }

Phrase Geography::Spot(geo::LatLng place) const {
  const PlaceDescription description = Describe(place);
  const Phrase town = TownWithin(kNearTownKm, description);
  return town.empty() ? LandOf(description) : town;
}

Passed Geography::Along(std::span<const Fix> route) const {
  PassageLog countries(0);
  PassageLog landmarks(kPassageKm);
  PassageLog seas(kPassageKm);
  std::optional<geo::LatLng> last;
  for (const Fix& fix : route) {
    if (last && geo::DistanceKm(*last, fix.place) < kRouteSampleKm) continue;
    last = fix.place;
    const PlaceDescription here = Describe(fix.place);
    // A whale that follows a coast does not pass through its country.
    if (!here.country.empty() && !here.is_near_coast) {
      countries.Visit({here.country, PlaceKind::kCountry}, fix.place);
    }
    if (!here.sea.empty()) seas.Visit({here.sea, PlaceKind::kSea}, fix.place);
    for (const PlaceName& region : here.regions) {
      if (IsLandmark(region)) landmarks.Visit(region, fix.place);
    }
  }
  return {.countries = countries.Names(), .landmarks = landmarks.Names(), .seas = seas.Names()};
}

}  // namespace misa::story
