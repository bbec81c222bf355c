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

std::string Length(double metres) {
  return metres < 1000 ? StrCat(Number(metres), " m") : StrCat(Number(metres / 1000), " km");
}

// A sensor that is within this share of its usual reading has nothing to be compared.
constexpr double kUsualSensorShare = 0.03;

// Shows each sensor that the tag has. Activity and temperature split `share` between them.
void ShowSensors(const SensorMeans& now, const SensorMeans& usual, double share, Episode& episode) {
  const auto show = [&](FadingMean SensorMeans::* sensor, std::string_view name,
                        std::string_view unit, double its_share) {
    const std::optional<double> seen = (now.*sensor).value();
    const std::optional<double> expected = (usual.*sensor).value();
    if (!seen || !expected) return;
    const auto with_unit = [&](double value) {
      return StrCat(absl::StrFormat("%.4g", std::round(100 * value) / 100), unit.empty() ? "" : " ",
                    unit);
    };
    StrAppend(&episode.explanation, " The tag's ", name, " is ", with_unit(*seen));
    if (its_share == 0 && std::abs(*seen - *expected) <= kUsualSensorShare * std::abs(*expected)) {
      StrAppend(&episode.explanation, ", about as usual.");
      return;
    }
    StrAppend(&episode.explanation, ", against a usual ", with_unit(*expected), ".");
    episode.drivers.push_back({std::string(name), std::string(unit), *seen, *expected, its_share});
  };
  const bool by_activity = now.activity.value() && usual.activity.value() &&
                           *now.activity.value() < 0.1 * *usual.activity.value();
  show(&SensorMeans::activity, "activity", "", by_activity ? share : 0);
  show(&SensorMeans::temperature_celsius, "temperature", "°C", by_activity ? 0 : share);
  show(&SensorMeans::battery_volts, "battery voltage", "V", 0);
}

Driver StillnessDriver(const Bout& bout, double threshold, double share) {
  return {StrCat("time within ", Length(bout.radius_m)), "h",
          absl::ToDoubleHours(bout.last_time - bout.start), threshold * std::sqrt(bout.coarseness),
          share};
}

void ExplainStillness(const Bout& bout, double threshold, Episode& episode) {
  const bool sensors_agree = bout.SensorsSay() == Bout::Sensors::kAgree;
  const double sensor_share = sensors_agree ? 0.5 : 0;
  Driver time = StillnessDriver(bout, threshold, 1 - sensor_share);
  std::string& text = episode.explanation;
  text = StrCat("Within ", Length(bout.radius_m), " of one spot for ", Lasting(time.seen), " (",
                bout.fix_count, " fixes), ");
  if (sensors_agree) {
    time.expected = std::max(time.expected / 2, kLeastRestHours);
    StrAppend(&text, "and the tag's sensors suggest more than a rest.");
  } else if (const double rest_hours = bout.usual_rest_hours.value_or(0);
             rest_hours > time.expected) {
    time.expected = rest_hours;
    StrAppend(&text, "where rests here at this time of year may last ", Lasting(rest_hours), ".");
  } else if (Lasting(time.seen) == Lasting(time.expected)) {
    StrAppend(&text, "which reaches the limit for a rest.");
  } else {
    StrAppend(&text, "where the limit for a rest is ", Lasting(time.expected), ".");
  }
  episode.drivers = {time};
  ShowSensors(bout.during, bout.before, sensor_share, episode);
}

// The signal is no quantity, so the drivers only show whether the fixes bear it out.
void ExplainMortality(const Bout& bout, double stillness_threshold, Episode& episode) {
  const Driver time = StillnessDriver(bout, stillness_threshold, 0);
  episode.drivers = {time};
  episode.explanation = "The tag's mortality signal is on.";
  if (bout.fix_count < 2) return;
  StrAppend(&episode.explanation, " It has sent ", bout.fix_count, " fixes, over ",
            Lasting(time.seen), ", from within ", Length(bout.radius_m), " of one spot.");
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
  const bool all_missed = mismatch.miss_count == mismatch.visit_count;
  const std::string_view extreme = is_late ? "latest" : "earliest";
  const double days = all_missed ? mismatch.least_days : mismatch.mean_days;
  const std::string gap = StrCat(Counted(days, "day"), " ", side);
  if (mismatch.visit_count == 1) {
    StrAppend(&text, gap, " the only known ", event, ".");
  } else if (all_missed) {
    StrAppend(&text, gap, " the ", extreme, " of ", mismatch.visit_count, " known ", event, "s.");
  } else {
    StrAppend(&text, "when ", mismatch.miss_count, " of ", mismatch.visit_count,
              " known visits had ", is_late ? "ended" : "not begun", ", ",
              mismatch.miss_count == 1 ? StrCat(gap, " that ", event, ".")
                                       : StrCat("on average ", gap, " those ", event, "s."));
  }
  episode.drivers = {{StrCat("time ", side, " the ", all_missed ? extreme : "usual", " ", event),
                      "days", days, 0, mismatch.own_days ? 1 - mismatch.own_share : 1}};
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
    std::string_view opposite_input;  // For a direction, in place of a negative number.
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
                                              {"eastward part of a full day's travel", "%",
                                               kPercent, "westward part of a full day's travel"},
                                              {"northward part of a full day's travel", "%",
                                               kPercent, "southward part of a full day's travel"}}};
  const auto& [input, unit, convert, opposite_input] = kWordings[feature];
  Driver driver{std::string(input), std::string(unit), convert(surprise.seen[feature]),
                convert(surprise.expected[feature]),
                surprise.errors[feature] / surprise.error / static_cast<int>(kFeatureCount)};
  if (opposite_input.empty()) return driver;
  const double sign = driver.seen + driver.expected < 0 ? -1 : 1;  // That of the larger.
  if (sign < 0) driver.input = opposite_input;
  driver.seen = std::max(0.0, sign * driver.seen);
  driver.expected = std::max(0.0, sign * driver.expected);
  return driver;
}

void ExplainPattern(const Surprise& surprise, double threshold, Episode& episode) {
  for (int feature = 0; feature < kFeatureCount; ++feature) {
    episode.drivers.push_back(PatternDriver(surprise, feature));
  }
  const Driver& main = *std::ranges::max_element(episode.drivers, {}, &Driver::share);
  episode.explanation =
      StrCat("Its last ", kWindowDays, " days fit no usual pattern (an error of ",
             Number(surprise.error), ", against a limit of ", Number(threshold),
             "). Furthest off was its ", main.input, ": ", Number(main.seen), " ", main.unit,
             ", where ", Number(main.expected), " ", main.unit, " was expected.");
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
      "Check the tag.",
      "Check the animal, and whether the tag has come off."};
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
    ExplainMortality(gauges.bout(kStillTight), model.thresholds[kStillTight], episode);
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
