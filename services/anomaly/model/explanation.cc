#include "services/anomaly/model/explanation.h"

#include <algorithm>
#include <numbers>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"

namespace misa::anomaly {
namespace {

using absl::StrAppend;
using absl::StrCat;

std::string Number(double value) {
  if (std::abs(value) >= 9.95) return absl::StrFormat("%.0f", value);
  return absl::StrFormat("%.2g", std::round(100 * value) / 100);
}

std::string Counted(double count, std::string_view noun) {
  const std::string number = Number(count);
  return StrCat(number, " ", noun, number == "1" ? "" : "s");
}

std::string Lasting(double hours) {
  if (hours < 1) return Counted(60 * hours, "minute");
  return hours < 72 ? Counted(hours, "hour") : Counted(hours / 24, "day");
}

// Shows each sensor that the tag has. Activity and temperature split `share` between them.
void ShowSensors(const SensorMeans& now, const SensorMeans& usual, double share, Episode& episode) {
  const auto show = [&](FadingMean SensorMeans::* sensor, std::string_view name,
                        std::string_view unit, double its_share) {
    const std::optional<double> seen = (now.*sensor).value();
    const std::optional<double> expected = (usual.*sensor).value();
    if (!seen || !expected) return;
    episode.drivers.push_back({std::string(name), std::string(unit), *seen, *expected, its_share});
    const auto with_unit = [&](double value) {
      return StrCat(absl::StrFormat("%.4g", std::round(100 * value) / 100), unit.empty() ? "" : " ",
                    unit);
    };
    StrAppend(&episode.explanation, " The tag's ", name, " is ", with_unit(*seen),
              ", against a usual ", with_unit(*expected), ".");
  };
  const bool by_activity = now.activity.value() && usual.activity.value() &&
                           *now.activity.value() < 0.1 * *usual.activity.value();
  show(&SensorMeans::activity, "activity", "", by_activity ? share : 0);
  show(&SensorMeans::temperature_celsius, "temperature", "°C", by_activity ? 0 : share);
  show(&SensorMeans::battery_volts, "battery voltage", "V", 0);
}

void ExplainStillness(const Bout& bout, double threshold, Episode& episode) {
  const double rest_hours = bout.usual_rest_hours.value_or(0);
  const double limit_hours = threshold * std::sqrt(bout.coarseness);
  const double hours = absl::ToDoubleHours(bout.last_time - bout.start);
  const double sensor_share = bout.SensorsSay() == Bout::Sensors::kAgree ? 0.5 : 0;
  const std::string radius = StrCat(Number(bout.radius_m), " m");
  episode.drivers = {{StrCat("time within ", radius), "h", hours, std::max(rest_hours, limit_hours),
                      1 - sensor_share}};
  episode.explanation =
      StrCat("Within ", radius, " of one spot for ", Lasting(hours), " (", bout.fix_count,
             " fixes), where ",
             rest_hours > limit_hours
                 ? StrCat("rests here at this time of year may last ", Lasting(rest_hours))
                 : StrCat("a rest is expected to end within ", Lasting(limit_hours)),
             ".");
  ShowSensors(bout.during, bout.before, sensor_share, episode);
}

void ExplainMortality(const Bout& bout, Episode& episode) {
  episode.drivers = {{"mortality signal", "", 1, 0, 1}};
  episode.explanation = "The tag's mortality signal is on, where it should be off.";
  if (bout.fix_count < 2) return;
  StrAppend(&episode.explanation, " The last ", bout.fix_count, " fixes, over ",
            Lasting(absl::ToDoubleHours(bout.last_time - bout.start)), ", lie within ",
            Number(bout.radius_m), " m of one spot.");
}

void ExplainDistance(double chord_km, double threshold, Episode& episode) {
  const double diameter_km = 2 * geo::kEarthRadiusKm;
  const double km = diameter_km * std::asin(std::min(1.0, chord_km / diameter_km));
  episode.drivers = {{"distance from known places", "km", km, threshold, 1}};
  episode.explanation =
      StrCat(Number(km), " km from anywhere that the study's other animals have been, or this one ",
             "until a month ago. They seldom stray more than ", Number(threshold), " km.");
}

void ExplainTiming(const Timing& timing, bool is_late, double site_km, Episode& episode) {
  const Mismatch& mismatch = is_late ? timing.late : timing.early;
  const std::string_view side = is_late ? "after" : "before";
  const std::string_view event = is_late ? "departure" : "arrival";
  std::string& text = episode.explanation;
  text = StrCat(is_late ? "Still" : "Already", " at this site (within ", Number(site_km), " km) ");
  if (mismatch.miss_count == mismatch.visit_count) {
    StrAppend(&text, Counted(mismatch.least_days, "day"), " ", side, " the ",
              is_late ? "latest" : "earliest", " of ",
              Counted(mismatch.miss_count, StrCat("known ", event)), ".");
  } else {
    StrAppend(&text, "when ", mismatch.miss_count, " of ", mismatch.visit_count,
              " known visits had ", is_late ? "ended" : "not begun", ", on average ",
              Counted(mismatch.mean_days, "day"), " ", side, " those ", event, "s.");
  }
  episode.drivers = {{StrCat("time ", side, " the usual ", event), "days", mismatch.mean_days, 0,
                      mismatch.own_days ? 1 - mismatch.own_share : 1}};
  if (!mismatch.own_days) return;
  StrAppend(&text, " In an earlier year it ", is_late ? "left " : "came ",
            Counted(*mismatch.own_days, "day"), is_late ? " before" : " after", " this date.");
  episode.drivers.push_back({StrCat("time ", side, " its own ", event), "days",
                             1.0 * *mismatch.own_days, 0, mismatch.own_share});
}

void ExplainPace(double km, double threshold, Episode& episode) {
  episode.drivers = {{"distance in a day", "km", km, threshold, 1}};
  episode.explanation = StrCat("Travelled ", Number(km), " km in a day, where the study's animals ",
                               "seldom pass ", Number(threshold), " km.");
}

Driver PatternDriver(const Surprise& surprise, int feature) {
  struct Wording {
    std::string_view input;
    std::string_view unit;
    double (*convert)(double);
  };
  constexpr auto kDegrees = [](double cosine) {
    return std::acos(std::clamp(cosine, -1.0, 1.0)) * 180 / std::numbers::pi;
  };
  constexpr auto kPercent = [](double share) { return 100 * std::clamp(share, -1.0, 1.0); };
  constexpr auto kRatio = [](double logarithm) { return 100 * std::exp(logarithm); };
  constexpr PerFeature<Wording> kWordings = {{{"distance in a day", "km", FeatureToKm},
                                              {"daily range", "km", FeatureToKm},
                                              {"turn between days", "degrees", kDegrees},
                                              {"range against its own habit", "%", kRatio},
                                              {"eastward travel", "% of a full day's", kPercent},
                                              {"northward travel", "% of a full day's", kPercent}}};
  const auto& [input, unit, convert] = kWordings[feature];
  return {std::string(input), std::string(unit), convert(surprise.seen[feature]),
          convert(surprise.expected[feature]),
          surprise.errors[feature] / surprise.error / static_cast<int>(kFeatureCount)};
}

void ExplainPattern(const Surprise& surprise, double threshold, Episode& episode) {
  for (int feature = 0; feature < kFeatureCount; ++feature) {
    episode.drivers.push_back(PatternDriver(surprise, feature));
  }
  const Driver& main = *std::ranges::max_element(episode.drivers, {}, &Driver::share);
  episode.explanation = StrCat("Its last ", kWindowDays, " days fit no usual pattern (an error of ",
                               Number(surprise.error), ", against a limit of ", Number(threshold),
                               "). Furthest off was its ", main.input, ": ", Number(main.seen), " ",
                               main.unit, ", where ", Number(main.expected), " was expected.");
}

void ExplainJump(const Jump& jump, double max_speed_kmh, Episode& episode) {
  const double speed_kmh = jump.km / jump.hours;
  episode.drivers = {{"speed", "km/h", speed_kmh, max_speed_kmh, 1}};
  episode.explanation = StrCat("A fix lies ", Number(jump.km), " km from the one ",
                               Lasting(jump.hours), " before, which takes ", Number(speed_kmh),
                               " km/h where at most ", Number(max_speed_kmh), " is believable.");
}

void Conclude(Episode& episode) {
  constexpr std::array<std::string_view, kKinds.size()> kAdvice = {
      "Check the animal, and whether the tag has come off.",
      "Check where it is heading.",
      "Check its condition.",
      "Check its recent track.",
      "Check the tag and its data feed.",
      "Check the tag."};
  StrAppend(&episode.explanation, " ", kAdvice[static_cast<int>(episode.kind)]);
  std::ranges::stable_sort(episode.drivers, std::greater(), &Driver::share);
}

}  // namespace

void Explain(Signal signal, const Model& model, const Gauges& gauges, const Findings& findings,
             Episode& episode) {
  const double reading = gauges.readings()[signal];
  const double threshold = model.thresholds[signal];
  if (IsStillness(signal)) {
    ExplainStillness(gauges.bout(signal), threshold, episode);
  } else if (signal == kMortality) {
    ExplainMortality(gauges.bout(kStillTight), episode);
  } else if (signal == kDistance) {
    ExplainDistance(reading, threshold, episode);
  } else if (signal == kLate || signal == kEarly) {
    ExplainTiming(findings.timing, signal == kLate, model.atlas.site_km(), episode);
  } else if (signal == kPace) {
    ExplainPace(reading, threshold, episode);
  } else if (signal == kPattern) {
    ExplainPattern(findings.surprise, threshold, episode);
  } else {
    ExplainJump(*findings.jump, model.tag_norms.max_speed_kmh, episode);
  }
  if (!IsStillness(signal)) ShowSensors(gauges.tag().recent(), gauges.tag().usual(), 0, episode);
  Conclude(episode);
}

void ExplainSilence(const Model& model, const Tag& tag, Episode& episode) {
  const double hours = absl::ToDoubleHours(episode.detect_time - episode.start_time);
  const double usual_hours = tag.UsualGapHours(model.tag_norms);
  episode.drivers = {{"time since the last fix", "h", hours, usual_hours, 1}};
  episode.explanation = StrCat("No fix for ", Lasting(hours), ", where the longest usual gap is ",
                               Lasting(usual_hours), ".");
  ShowSensors(tag.recent(), tag.usual(), 0, episode);
  const std::optional<double> volts = tag.recent().battery_volts.value();
  if (volts && *volts < 0.95 * tag.usual().battery_volts.value().value_or(0)) {
    StrAppend(&episode.explanation, " The battery was running down.");
  }
  Conclude(episode);
}

}  // namespace misa::anomaly
