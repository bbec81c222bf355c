#include "common/console/skill_report.h"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <set>
#include <vector>

#include "absl/strings/str_cat.h"

#include "common/console/format.h"
#include "common/console/table.h"

namespace misa::console {
namespace {

// Cells by row and horizon, with the rows in the order in which they were first set.
class Grid {
 public:
  void Set(const std::string& row, int horizon_days, std::string cell) {
    if (!cells_.contains(row)) rows_.push_back(row);
    cells_[row][horizon_days] = std::move(cell);
    horizons_.insert(horizon_days);
  }

  std::string ToString() {
    std::vector<std::string> headings = {"days ahead"};
    for (const int horizon : horizons_) headings.push_back(absl::StrCat(horizon));
    Table table(headings);
    for (const std::string& row : rows_) {
      std::vector<std::string> cells = {row};
      for (const int horizon : horizons_) cells.push_back(cells_[row][horizon]);
      table.Add(cells);
    }
    return table.ToString();
  }

 private:
  std::vector<std::string> rows_;
  std::set<int> horizons_;
  std::map<std::string, std::map<int, std::string>> cells_;
};

}  // namespace

std::string SkillTable(const v1::RouteSkill& skill) {
  if (skill.scores().empty()) return skill.note();
  Grid grid;
  for (const v1::RouteScore& score : skill.scores()) {
    grid.Set("energy score, km: " + score.method(), score.horizon_days(),
             Measure(score.energy_km()));
  }
  for (const v1::RouteScore& score : skill.scores()) {
    grid.Set("median path's miss, km: " + score.method(), score.horizon_days(),
             Measure(score.median_path_error_km()));
  }
  for (const v1::RegionCoverage& coverage : skill.coverage()) {
    grid.Set(absl::StrCat("inside the ", Percent(coverage.level()), " region"),
             coverage.horizon_days(), Percent(coverage.inside_share()));
  }
  for (const v1::RouteScore& score : skill.scores()) {
    grid.Set("forecasts scored", score.horizon_days(), Count(score.forecast_count()));
  }
  return absl::StrCat("Measured on ", Count(skill.held_out_animal_count(), "held-out animal"),
                      "; fewer km is better.\n", grid.ToString(), "\n", skill.note());
}

std::string SkillTable(const v1::AnomalySkill& skill, double target_per_animal_year) {
  if (skill.rates().empty()) return skill.note();
  Table table({"kind", "alerts", "per animal-year"});
  for (const v1::AnomalySkill::Rate& rate : skill.rates()) {
    table.Add({rate.kind(), Count(rate.alert_count()), Measure(rate.alerts_per_animal_year())});
  }
  return absl::StrCat(
      "Set for ", Measure(target_per_animal_year), " false alerts per animal-year. Its ",
      Measure(skill.animal_years()), " animal-years, each animal held out, gave ",
      Measure(skill.alerts_per_animal_year()), ":\n", table.ToString(), "\n", skill.note());
}

std::string SkillSummary(const v1::RouteSkill& skill, std::string_view method, int horizon_days) {
  const v1::RouteScore* own = nullptr;
  const auto gap = [&](const v1::RouteScore& s) {
    return std::abs(s.horizon_days() - horizon_days);
  };
  for (const v1::RouteScore& score : skill.scores()) {
    if (score.method() == method && (own == nullptr || gap(score) < gap(*own))) own = &score;
  }
  if (own == nullptr) return "Its skill could not be measured. " + skill.note();

  std::string text = absl::StrCat("On ", Count(skill.held_out_animal_count(), "held-out animal"),
                                  ", ", Count(own->horizon_days(), "day"), " ahead: energy score ",
                                  Measure(own->energy_km()), " km");
  std::string_view separator = ", against ";
  for (const v1::RouteScore& other : skill.scores()) {
    if (other.horizon_days() != own->horizon_days() || &other == own) continue;
    absl::StrAppend(&text, separator, Measure(other.energy_km()), " for ", other.method());
    separator = ", ";
  }
  for (const v1::RegionCoverage& coverage : skill.coverage()) {
    if (coverage.horizon_days() != own->horizon_days() || coverage.level() != 0.8) continue;
    absl::StrAppend(&text, ".\nThe 80% region held the animal ", Percent(coverage.inside_share()),
                    " of the time");
  }
  return text + ".";
}

}  // namespace misa::console
