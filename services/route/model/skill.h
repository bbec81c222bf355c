// How well forecasts did on animals that the forecaster had never seen.

#ifndef MISA_SERVICES_ROUTE_MODEL_SKILL_H_
#define MISA_SERVICES_ROUTE_MODEL_SKILL_H_

#include <string>
#include <vector>

#include "services/route/model/regions.h"

namespace misa::route {

// One method's mean errors at one horizon. Lower is better.
struct Score {
  std::string method;
  int horizon_days = 0;
  double energy_km = 0;  // The energy score: for a single path, the distance to the truth.
  double median_path_error_km = 0;
  int forecast_count = 0;
};

// The share of true places that lay in the served method's regions at one horizon.
struct Coverage {
  int horizon_days = 0;
  PerLevel<double> inside = {};  // For each of kRegionLevels.
  int forecast_count = 0;
};

struct Skill {
  std::vector<Score> scores;       // By method, then horizon. Horizons without truth are absent.
  std::vector<Coverage> coverage;  // By horizon. Empty if it could not be measured.
  int training_animal_count = 0;
  int held_out_animal_count = 0;  // Those that were scored, each while held out.
  std::string note;               // Sentences for the user: which method is served, and why.
};

}  // namespace misa::route

#endif  // MISA_SERVICES_ROUTE_MODEL_SKILL_H_
