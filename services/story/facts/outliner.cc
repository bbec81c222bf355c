#include "services/story/facts/outliner.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"

#include "common/rpc/convert.h"
#include "services/story/facts/names.h"

namespace misa::story {
namespace {

constexpr size_t kMapLineFixCount = 300;

size_t MaxFactCount(v1::Audience audience) {
  if (audience == v1::AUDIENCE_CHILDREN) return 10;
  return audience == v1::AUDIENCE_SCIENTISTS ? 20 : 12;
}

}  // namespace

Outliner::Outliner(const Evidence& evidence, v1::Audience audience, const Gazetteer* gazetteer)
    : evidence_(evidence), geography_(gazetteer, evidence.rounding_km()) {
  const std::string_view english = EnglishName(evidence.animal.taxon());
  outline_.sheet.set_animal(StoryName(evidence.animal.id(), evidence.animal.taxon()));
  outline_.sheet.set_species(english.empty() ? evidence.animal.taxon() : english);
  outline_.sheet.set_audience(audience);
}

Phrase Outliner::Km(double km) const {
  int digit_count = is_for(v1::AUDIENCE_SCIENTISTS) ? 4 : 3;
  if (km < 100 * evidence_.rounding_km() || is_for(v1::AUDIENCE_CHILDREN)) digit_count = 2;
  if (km < 10 * evidence_.rounding_km()) digit_count = 1;
  if (evidence_.rounding_km() > 0) digit_count = std::min(digit_count, 3);
  return Amount(std::max<int64_t>(1, RoundToDigits(km, digit_count)), "km");
}

bool Outliner::IsMeasurable(double km) const {
  return km >= std::max(1.0, 4 * evidence_.rounding_km());
}

v1::Fact& Outliner::Tell(v1::Fact::Topic topic, Need need, const Phrase& sentence) {
  v1::Fact& fact = candidates_.emplace_back(v1::Fact(), need).fact;
  fact.set_topic(topic);
  fact.set_text(sentence.text);
  fact.mutable_values()->Add(sentence.values.begin(), sentence.values.end());
  const bool names_a_place = std::ranges::any_of(sentence.values, &v1::FactValue::has_place);
  fact.set_source(names_a_place ? "Tracking data; place names from Natural Earth"
                                : "Tracking data");
  return fact;
}

bool Outliner::HasTold(v1::Fact::Topic topic) const {
  return std::ranges::any_of(candidates_,
                             [&](const Candidate& one) { return one.fact.topic() == topic; });
}

void Outliner::SetHeadline(const Phrase& headline) { outline_.sheet.set_headline(headline.text); }

void Outliner::AddFigure(const std::string& label, const Phrase& value) {
  v1::KeyFigure& figure = outline_.key_figures.emplace_back();
  figure.set_label(label);
  figure.set_value(value.text);
}

void Outliner::AddMarker(const std::string& label, geo::LatLng place) {
  v1::MapMarker& marker = outline_.map_markers.emplace_back();
  marker.set_label(label);
  const Phrase spot = geography_.Spot(place);
  if (!spot.empty()) marker.set_name(spot.values.front().place());
  *marker.mutable_place() = rpc::ToProto(place);
}

Outline Outliner::Finish() && {
  while (candidates_.size() > MaxFactCount(outline_.sheet.audience())) {
    const auto least_needed =
        std::ranges::max_element(candidates_.rbegin(), candidates_.rend(), {}, &Candidate::need);
    candidates_.erase(std::prev(least_needed.base()));
  }
  for (Candidate& candidate : candidates_) {
    candidate.fact.set_id(absl::StrCat("F", outline_.sheet.facts_size() + 1));
    *outline_.sheet.add_facts() = std::move(candidate.fact);
  }
  outline_.map_line = ThinForMap(evidence_.told_fixes(), kMapLineFixCount);
  return std::move(outline_);
}

}  // namespace misa::story
