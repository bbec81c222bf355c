#include "services/story/facts/journey_query.h"

#include <algorithm>
#include <iterator>
#include <string_view>

#include "services/story/facts/measures.h"
#include "services/story/facts/names.h"

namespace misa::story {

JourneyQuery QueryAbout(const v1::Animal& animal, std::span<const Fix> fixes,
                        const Geography& geography) {
  JourneyQuery query{.animal = animal, .fixes = DailyFixes(fixes)};
  if (const std::string_view english = EnglishName(animal.taxon()); !english.empty()) {
    query.species_names.emplace_back(english);
  }
  const Passed passed = geography.Along(fixes);
  for (const auto* places : {&passed.countries, &passed.landmarks, &passed.seas}) {
    std::ranges::transform(*places, std::back_inserter(query.place_names), &PlaceName::name);
  }
  return query;
}

}  // namespace misa::story
