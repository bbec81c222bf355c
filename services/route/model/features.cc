#include "services/route/model/features.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace misa::route {
namespace {

// Brings squashed lengths to about the size that new layers expect.
constexpr float kGain = 0.5;

float Dot(Displacement a, Displacement b) { return a.real() * b.real() + a.imag() * b.imag(); }

// 1 for a place that a fix confirms, falling to 0 for a guess.
float Confidence(float doubt_days) { return 1 / (1 + 4 * doubt_days); }

// Looks around from the last fix of a history.
class Viewpoint {
 public:
  Viewpoint(Timeline history, const Scales& scales)
      : history_(history), frame_(history.back().place), unit_km_(scales.unit_km()) {}

  Estimate Ago(double days) const { return EstimateAt(history_, history_.back().day - days); }
  Displacement To(geo::Vector place) const { return Project(frame_, place); }
  Displacement Since(double days) const { return -To(Ago(days).place); }

  Displacement Squashed(Displacement d) const { return kGain * Squash(d, unit_km_); }
  float Size(Displacement d) const { return kGain * std::log(1 + Length(d) / unit_km_); }

 private:
  Timeline history_;
  geo::LocalFrame frame_;
  float unit_km_;
};

void DescribePast(const Viewpoint& view, Features& features) {
  Displacement before = view.Since(Features::kPastDayCount);
  for (int i = 0; i < Features::kPastDayCount; ++i) {
    const int age = Features::kPastDayCount - 1 - i;
    const Displacement after = view.Since(age);
    const Displacement step = view.Squashed(before - after);
    features.past[i] = {step.real(), step.imag(), Length(step), view.Size(before),
                        Confidence(view.Ago(age + 1).doubt_days)};
    before = after;
  }
}

void DescribePresent(const Viewpoint& view, const Point& last, const Day& now, Features& features) {
  const double solar_day = last.day + geo::ToLatLng(last.place).longitude / 360;
  const std::complex<float> sun =
      std::polar<float>(1, 2 * std::numbers::pi * std::fmod(solar_day, 1));
  auto* out = features.present.begin();
  for (const float value : {sun.real(), sun.imag(), now.season.real(), now.season.imag()}) {
    *out++ = value;
  }
  for (const float days : {0.125f, 0.25f, 0.5f}) {
    const Displacement rate = view.Squashed(view.Since(days) / days);
    const float confidence = Confidence(view.Ago(days).doubt_days / days);
    for (const float value : {rate.real(), rate.imag(), Length(rate), confidence}) *out++ = value;
  }
}

// The way to the daily place of the last `day_count` days that is nearest to all the others.
Displacement WayHome(const Viewpoint& view, int day_count) {
  std::vector<Displacement> places;
  for (int age = 0; age <= day_count; ++age) places.push_back(-view.Since(age));
  return std::ranges::min(places, {}, [&](Displacement place) {
    float sum = 0;
    for (const Displacement other : places) sum += Length(other - place);
    return sum;
  });
}

void DescribeHeadings(const Viewpoint& view, const Scales& scales, Features& features) {
  const float pace_km = (Length(view.Since(1)) + Length(view.Since(3))) / 2;
  const std::array<Displacement, Features::kHeadingCount> headings = {
      2.0f * view.Since(0.125), view.Since(0.5),          view.Since(1),
      0.5f * view.Since(3),     0.5f * WayHome(view, 4),  0.25f * WayHome(view, 14),
      Displacement(pace_km, 0), Displacement(0, pace_km),
  };
  for (int i = 0; i < headings.size(); ++i) {
    features.headings[i] = {headings[i].real() / scales.step_km,
                            headings[i].imag() / scales.step_km};
  }
}

// Where an analogue comes from, and how it differs from the present.
auto Likeness(const Day& now, const Analogue& analogue, Displacement squashed_gap) {
  const Day& day = *analogue.day;
  const bool own = analogue.animal == Analogue::kSelf;
  const std::complex<float> season_gap = day.season * std::conj(now.season);
  const auto difference = [&](int i) { return kGain * Length(day.movement[i] - now.movement[i]); };
  return std::to_array<float>({
      analogue.search == 1 ? 1.0f : 0.0f,
      own ? 1.0f : 0.0f,
      own && day.age_days > kDaysPerYear / 2 ? 1.0f : 0.0f,
      own ? 2 / std::sqrt(day.age_days) : 0.0f,
      Confidence(day.doubt_days) + Confidence(analogue.day[1].doubt_days) - 1,
      1 / std::sqrt(static_cast<float>(day.days_left)),
      std::log(1 + analogue.mismatch),
      Length(squashed_gap),
      squashed_gap.real() / 2,
      squashed_gap.imag() / 2,
      std::clamp(4 * season_gap.imag(), -2.0f, 2.0f),
      std::min(4 * Length(season_gap - 1.0f), 3.0f),
      difference(0),
      difference(1),
      difference(2),
      kGain * Length(day.movement[0]),
      kGain * Length(day.movement[1]),
      kGain * Length(day.movement[2]),
  });
}

// What an analogue did next, and how that fits the animal.
auto Sequel(const Viewpoint& view, const Day& now, Displacement gap,
            const PerKnot<Displacement>& future) {
  const Displacement tomorrow = view.Squashed(future[0]);
  const Displacement week = view.Squashed(future[2]);
  const Displacement fortnight = view.Squashed(future[3]);
  const auto agreement = [&](Displacement a, int i) { return Dot(a, now.movement[i]) / 4; };
  return std::to_array<float>({
      Length(tomorrow),
      view.Size(future[1]),
      Length(week),
      Length(fortnight),
      view.Size(future[4]),
      tomorrow.real(),
      tomorrow.imag(),
      fortnight.real(),
      fortnight.imag(),
      // Does it go the way that the animal is going?
      agreement(tomorrow, 0),
      agreement(tomorrow, 1),
      agreement(week, 2),
      // Does it start ahead of the animal or behind, and does it come here?
      Dot(view.Squashed(gap), fortnight) / 4,
      view.Size(gap + future[0]),
      view.Size(gap + future[2]),
      view.Size(gap + future[3]),
  });
}

}  // namespace

Features ExtractFeatures(Timeline history, const AnalogueSet& set, const Scales& scales) {
  const Viewpoint view(history, scales);
  Features features;
  DescribePast(view, features);
  DescribePresent(view, history.back(), set.now(), features);
  DescribeHeadings(view, scales, features);

  for (int i = 0; i < set.analogues().size(); ++i) {
    const Analogue& analogue = set.analogues()[i];
    const Displacement gap = view.To(analogue.day->place);
    features.exists[i] = 1;
    features.gaps[0][i] = gap.real() / scales.step_km;
    features.gaps[1][i] = gap.imag() / scales.step_km;
    PerKnot<Displacement> future;
    for (int knot = 0; knot < kKnotCount; ++knot) {
      future[knot] = set.Follow(i, kKnotDays[knot]);
      features.futures[0][knot][i] = future[knot].real() / scales.step_km;
      features.futures[1][knot][i] = future[knot].imag() / scales.step_km;
    }
    const auto likeness = Likeness(set.now(), analogue, view.Squashed(gap));
    const auto sequel = Sequel(view, set.now(), gap, future);
    static_assert(likeness.size() + sequel.size() == Features::kTraitCount);
    auto* row = features.traits.begin();
    for (const float trait : likeness) (*row++)[i] = trait;
    for (const float trait : sequel) (*row++)[i] = trait;
  }
  return features;
}

}  // namespace misa::route
