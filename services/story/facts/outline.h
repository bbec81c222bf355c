// Turns evidence into all of a card but its prose. Pure functions.

#ifndef MISA_SERVICES_STORY_FACTS_OUTLINE_H_
#define MISA_SERVICES_STORY_FACTS_OUTLINE_H_

#include <vector>

#include "common/track/track.h"
#include "misa/v1/cards.pb.h"
#include "misa/v1/facts.pb.h"
#include "services/story/facts/evidence.h"
#include "services/story/places/gazetteer.h"

namespace misa::story {

struct Outline {
  v1::FactSheet sheet;
  std::vector<v1::KeyFigure> key_figures;
  std::vector<Fix> map_line;
  std::vector<v1::MapMarker> map_markers;
};

// The same evidence gives the same outline. `gazetteer` may be null.
Outline MakeOutline(const Evidence& evidence, v1::Audience audience, const Gazetteer* gazetteer);

}  // namespace misa::story

#endif  // MISA_SERVICES_STORY_FACTS_OUTLINE_H_
