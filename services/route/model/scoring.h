// Compares forecasts with what happened.

#ifndef MISA_SERVICES_ROUTE_MODEL_SCORING_H_
#define MISA_SERVICES_ROUTE_MODEL_SCORING_H_

#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "absl/types/span.h"

#include "common/geo/sphere.h"
#include "services/route/model/features.h"
#include "services/route/model/origins.h"
#include "services/route/model/query.h"
#include "services/route/model/regions.h"
#include "services/route/model/skill.h"

namespace misa::route {

// How one forecast did on one day.
struct Miss {
  double energy_km = 0;
  double median_path_error_km = 0;
  PerLevel<double> stretch = {};  // StretchToReach() of each region.
};

// How one forecast did on each knot's day that has a truth.
struct Verdict {
  int animal = 0;
  PerKnot<std::optional<Miss>> misses;
};

// Each method's verdicts, on the same origins.
using Verdicts = std::map<std::string_view, std::vector<Verdict>>;

// The mean distance to the truth, less half the mean distance between two different samples. No
// forecast can expect a lower score than the true distribution. There must be at least two samples.
double EnergyScoreKm(absl::Span<const geo::Vector> samples, geo::Vector truth);

// `paths` must reach kMaxHorizonDays.
Verdict Judge(const Origin& origin, const Paths& paths, const Calibration& calibration);

std::vector<Score> Tabulate(const Verdicts& verdicts);

// The energy score of `method` over that of the best other method, averaged over the horizons by
// their forecast counts. Below 1 is better. Absent if there is nothing to compare.
std::optional<double> OverBestOther(absl::Span<const Score> scores, std::string_view method);

// The method to serve: the network if it beats the baselines, else the better one that has a
// spread.
std::string_view ChooseMethod(std::vector<Score> scores);

// The share of truths inside the regions that the verdicts were reached with.
std::vector<Coverage> MeasureCoverage(absl::Span<const Verdict> verdicts);

// The calibration under which these verdicts, reached with none, would have had the right coverage.
Calibration Calibrate(absl::Span<const Verdict> verdicts);

// The verdicts as they would have been had each of `fold_count` groups of animals been calibrated
// on the others alone.
std::vector<Verdict> CalibrateOutOfFold(absl::Span<const Verdict> verdicts, int fold_count);

}  // namespace misa::route

#endif  // MISA_SERVICES_ROUTE_MODEL_SCORING_H_
