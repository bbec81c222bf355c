#include "services/anomaly/model/gauges.h"

#include <algorithm>

namespace misa::anomaly {
namespace {

// These bound an animal's memory, and with it the cost of a fix.
constexpr int kRememberedDays = 3 * 366 + kTimingWindowDays;
constexpr int kRememberedRestCount = 64;
constexpr int kPastWeekFixCount = 64;  // Which for a sparse tag is longer than a week.
constexpr absl::Duration kPastWeekSpacing = absl::Minutes(150);

// A place becomes part of the animal's own range once it has known it for this long.
constexpr int kDaysToOwnPlace = 30;

// A study's first migration is not off route, so others must have been followed at this date.
constexpr int kLeastWitnessCount = 2;
constexpr double kAnywhereKm = 3 * geo::kEarthRadiusKm;

}  // namespace

bool Gauges::Accepts(const Fix& fix) const {
  return geo::IsValid(fix.place) && std::isfinite(fix.error_m) &&
         fix.time > tag_.last_time().value_or(absl::InfinitePast()) &&
         fix.time < absl::InfiniteFuture();
}

Findings Gauges::Observe(const Model& model, const Fix& fix, const TagReadings& readings) {
  if (!tag_.last_time()) Introduce(model.atlas, fix);
  Findings findings{.jump = tag_.Observe(model.tag_norms, fix, readings)};
  readings_[kMortality] = tag_.signals_mortality();
  readings_[kJump] = findings.jump.has_value();
  if (findings.jump) return findings;

  const int self = model.atlas.Find(animal_);
  ReadStillness(model.atlas, self, fix, readings, findings);
  findings.begins_day = days_.Observe(fix, model.atlas.site_km());
  if (findings.begins_day) ReadDay(model, self, findings);
  return findings;
}

void Gauges::Introduce(const Atlas& atlas, const Fix& fix) {
  tagging_site_ = Point::Of(geo::ToVector(fix.place));
  if (atlas.Find(animal_) != Atlas::kStranger) return;
  const int known = atlas.FindByFirstFix(fix);
  if (known != Atlas::kStranger) animal_ = atlas.animals()[known].name;
}

void Gauges::ReadStillness(const Atlas& atlas, int self, const Fix& fix,
                           const TagReadings& readings, Findings& findings) {
  if (past_week_.empty() || fix.time - past_week_.back().time >= kPastWeekSpacing) {
    if (past_week_.size() >= kPastWeekFixCount) past_week_.erase(past_week_.begin());
    past_week_.push_back(fix);
  }
  const Stillness::Setting setting{atlas, self, rests_, past_week_, tag_};
  for (Stillness* stillness : {&tight_, &loose_}) {
    if (const std::optional<Rest> rest = stillness->Observe(setting, fix, readings)) {
      findings.ended_rests.push_back(*rest);
    }
  }
  for (const Rest& rest : findings.ended_rests) {
    if (rests_.size() >= kRememberedRestCount) rests_.erase(rests_.begin());
    rests_.push_back(rest);
  }
  readings_[kStillTight] = tight_.bout().Reading();
  readings_[kStillLoose] = loose_.bout().Reading();
}

void Gauges::ReadDay(const Model& model, int self, Findings& findings) {
  trail_.Extend(days_.day(), days_.place(), model.atlas.site_km());
  trail_.KeepLast(kRememberedDays);
  if (model.atlas.animals().empty()) return;
  if (is_long_still()) return;  // That is a matter for the stationary alert alone.

  readings_[kDistance] = StrayKm(model.atlas, self);
  findings.timing = CompareTiming(model.atlas, self, trail_, days_.day());
  // Once every departure is too long ago to compare with, the animal is no less late.
  if (findings.timing.late.visit_count > 0 || findings.timing.stay_days <= kTimingWindowDays) {
    readings_[kLate] = findings.timing.late.days;
  }
  readings_[kEarly] = findings.timing.early.days;
  readings_[kPace] = days_.km_per_day();
  const Autoencoder* autoencoder = model.AutoencoderFor(self);
  const std::optional<Window> window = days_.window();
  if (autoencoder != nullptr && window) findings.surprise = autoencoder->Judge(*window);
  readings_[kPattern] = findings.surprise.error;
}

double Gauges::StrayKm(const Atlas& atlas, int self) const {
  const Point place = days_.place();
  double km = std::min(atlas.DistanceKm(place, self), ChordKm(tagging_site_, place));
  if (km < atlas.site_km() / 4) return km;  // As near as the atlas can tell.
  const int least_count = std::min<int>(kLeastWitnessCount, atlas.animals().size() - 1);
  if (atlas.CountPresent(place, kAnywhereKm, days_.day(), self) < least_count) return 0;
  km = std::min(km, trail_.DistanceKm(place, days_.day() - kDaysToOwnPlace));
  return std::max(0.0, km - 3 * tag_.error_m() / 1000);
}

}  // namespace misa::anomaly
