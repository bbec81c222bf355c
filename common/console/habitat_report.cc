#include "common/console/habitat_report.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"

#include "common/console/format.h"
#include "common/console/table.h"

namespace misa::console {
namespace {

constexpr size_t kMainReasonCount = 3;

std::string_view WhereAvailable(v1::HabitatSettings::Surface surface) {
  switch (surface) {
    case v1::HabitatSettings::SURFACE_LAND:
      return "on land";
    case v1::HabitatSettings::SURFACE_SEA:
      return "at sea";
    case v1::HabitatSettings::SURFACE_ANY:
      return "on land and at sea";
    default:
      return "on land or at sea as the animal was";
  }
}

std::string HabitatScores(const v1::HabitatSkill& skill) {
  Table table({"held out", "method", "AUC", "range over folds", "Boyce"});
  for (const v1::HabitatSkill::Score& score : skill.scores()) {
    const auto [least, greatest] = std::ranges::minmax(score.fold_aucs());
    table.Add(
        {score.held_out() == "blocks" ? absl::StrFormat("blocks of %.3g km", skill.block_km())
                                      : score.held_out(),
         absl::StrReplaceAll(score.method(), {{"_", " "}}), absl::StrFormat("%.3f", score.auc()),
         absl::StrFormat("%.2f to %.2f", least, greatest), absl::StrFormat("%.2f", score.boyce())});
  }
  return table.ToString();
}

std::string HabitatInputs(const v1::HabitatSkill& skill) {
  Table table({"layer", "importance", "cell km", "missing"});
  for (const v1::HabitatSkill::Input& input : skill.inputs()) {
    table.Add({input.layer(), Percent(input.importance()), Measure(input.cell_km()),
               Percent(input.missing_share())});
  }
  return table.ToString();
}

}  // namespace

std::string SkillTable(const v1::HabitatSkill& skill) {
  std::vector<std::string> parts;
  if (skill.used_count() > 0) {
    parts.push_back(absl::StrCat(Count(skill.used_count(), "used place"), " against ",
                                 Count(skill.available_count()), " available within ",
                                 Measure(skill.availability_km()), " km, ",
                                 WhereAvailable(skill.surface()), "."));
    if (!skill.scores().empty()) parts.push_back(HabitatScores(skill) + "\n");
    parts.push_back(HabitatInputs(skill));
  }
  for (const std::string& finding : skill.findings()) parts.push_back("Note: " + finding);
  return absl::StrJoin(parts, "\n");
}

std::string DescribeBasis(const v1::HabitatBasis& basis) {
  const v1::Model& model = basis.model();
  std::string text =
      absl::StrCat("Habitat model: version ", model.version(), model.taxon().empty() ? "" : " for ",
                   model.taxon(), basis.simulated() ? ", of simulated data." : ".",
                   model.stale() ? " It is stale: the fixes have changed since its training." : "");
  for (const v1::HabitatSkill::Score& score : model.habitat_skill().scores()) {
    if (score.method() == model.method()) {
      absl::StrAppendFormat(&text, "\nAUC on held-out %s: %.2f", score.held_out(), score.auc());
    } else if (score.method() == "place_and_month") {
      absl::StrAppendFormat(&text, ", against %.2f for place and month alone.", score.auc());
    }
  }
  absl::StrAppend(&text,
                  "\nSuitability is relative: at 0.5, conditions are used as often as they are "
                  "available. A * marks\nconditions that training did not see.");
  for (const std::string& warning : basis.warnings()) absl::StrAppend(&text, "\nNote: ", warning);
  return text;
}

std::string Suitability(bool known, double suitability, bool outside_training_range) {
  if (!known) return "no data";
  return absl::StrFormat("%.2f%s", suitability, outside_training_range ? "*" : "");
}

std::string MainReasons(const google::protobuf::RepeatedPtrField<v1::HabitatReason>& reasons) {
  std::vector<v1::HabitatReason> strongest(reasons.begin(), reasons.end());
  std::ranges::stable_sort(strongest, std::greater(),
                           [](const auto& reason) { return std::abs(reason.contribution()); });
  strongest.resize(std::min(strongest.size(), kMainReasonCount));
  return absl::StrJoin(strongest, ", ", [](std::string* out, const v1::HabitatReason& reason) {
    absl::StrAppend(out, reason.layer());
    if (!reason.class_name().empty()) {
      absl::StrAppend(out, " ", reason.class_name());
    } else if (reason.has_value()) {
      absl::StrAppendFormat(out, " %.4g", reason.value());
    }
    absl::StrAppendFormat(out, " (%+.2f)", reason.contribution());
  });
}

}  // namespace misa::console
