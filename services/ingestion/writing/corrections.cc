#include "services/ingestion/writing/corrections.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"

#include "common/rpc/study_seasons.h"
#include "services/ingestion/rows/text.h"

namespace misa::ingestion {
namespace {

constexpr int kMaxPublicDelayDays = 36'500;
constexpr double kMinPublicGridDegrees = 0.0001;
constexpr double kMaxPublicGridDegrees = 10;

absl::Status Check(const StudyUpdate& update) {
  if (update.name) {
    ABSL_RETURN_IF_ERROR(CheckName(*update.name, "The study's new name"));
  }
  ABSL_RETURN_IF_ERROR(CheckStudySpeedLimit(update.max_speed_kmh.value_or(0)));
  ABSL_RETURN_IF_ERROR(CheckRemark(update.citation.value_or(""), "The citation"));
  ABSL_RETURN_IF_ERROR(CheckRemark(update.license.value_or(""), "The licence"));
  if (const int days = update.public_delay_days.value_or(0);
      days < 0 || days > kMaxPublicDelayDays) {
    return InvalidArgument(
        "INVALID_PUBLIC_VIEW",
        absl::StrCat("public_delay_days must be from 0 to ", kMaxPublicDelayDays, "."));
  }
  const double grid = update.public_grid_degrees.value_or(kMaxPublicGridDegrees);
  if (grid >= kMinPublicGridDegrees && grid <= kMaxPublicGridDegrees) return absl::OkStatus();
  return InvalidArgument("INVALID_PUBLIC_VIEW",
                         absl::StrCat("public_grid_degrees must be from ", kMinPublicGridDegrees,
                                      " to ", kMaxPublicGridDegrees, "."));
}

// Old files still use a former id, and importing one again would mix two animals' tracks.
absl::Status CheckNotFormerId(const std::string& id, const AnimalRecord& taker,
                              const Draft& draft) {
  for (const AnimalDraft& other : draft.animals) {
    if (other.record.uid == taker.uid || !other.record.former_ids.contains(id)) continue;
    return Error(absl::StatusCode::kAlreadyExists, "FORMER_ID_IN_USE",
                 absl::StrCat("Rows with the id ", Quoted(id), " still go to ",
                              Quoted(other.record.id), ", which once had it. Choose another."));
  }
  return absl::OkStatus();
}

}  // namespace

Corrector::Corrector(Editor& editor, std::string study, CancelCheck check)
    : editor_(editor), study_(std::move(study)), check_(std::move(check)) {}

absl::StatusOr<int64_t> Corrector::Hide(std::string_view animal, TimeRange times) {
  ABSL_ASSIGN_OR_RETURN(const Tally tally, MarkRows(animal, times, [](const Row& row) {
                          return row.has_position() ? Mark::kHidden : row.user_mark;
                        }));
  return tally.now_hidden_count;
}

absl::StatusOr<int64_t> Corrector::Restore(std::string_view animal, TimeRange times) {
  ABSL_ASSIGN_OR_RETURN(const Tally tally, MarkRows(animal, times, [](const Row& row) {
                          // Undoing a user's hiding must not also excuse the row from the speed
                          // filter.
                          if (row.user_mark == Mark::kHidden) return Mark::kNone;
                          const bool overruled = row.mark() == Mark::kHidden ||
                                                 row.verdict == Verdict::kImpossibleJump;
                          return overruled ? Mark::kValid : row.user_mark;
                        }));
  return tally.now_usable_count;
}

absl::Status Corrector::UpdateStudy(const StudyUpdate& update) {
  ABSL_RETURN_IF_ERROR(Check(update));
  return Edit([&](Draft& draft) {
    StudyRecord& study = draft.study;
    study.name = update.name.value_or(study.name);
    study.max_speed_kmh = update.max_speed_kmh.value_or(study.max_speed_kmh);
    study.public_delay_days = update.public_delay_days.value_or(study.public_delay_days);
    study.public_grid_degrees = update.public_grid_degrees.value_or(study.public_grid_degrees);
    study.published = update.published.value_or(study.published);
    study.citation = update.citation.value_or(study.citation);
    study.license = update.license.value_or(study.license);
    study.season_scales = rpc::ToScales(update.season_scales, study.season_scales);
    return CheckScales(study.season_scales);
  });
}

absl::Status Corrector::UpdateAnimal(std::string_view animal, const AnimalUpdate& update) {
  if (update.id) {
    ABSL_RETURN_IF_ERROR(CheckName(*update.id, "The animal's new id"));
  }
  if (!update.taxon.value_or("").empty()) {
    ABSL_RETURN_IF_ERROR(CheckName(*update.taxon, "The taxon"));
  }
  return Edit([&](Draft& draft) -> absl::Status {
    ABSL_ASSIGN_OR_RETURN(AnimalDraft* const found, draft.GetAnimal(animal));
    AnimalRecord& record = found->record;
    if (update.id) {
      ABSL_RETURN_IF_ERROR(CheckNotFormerId(*update.id, record, draft));
      record.former_ids.insert(std::exchange(record.id, *update.id));
      record.former_ids.erase(record.id);
    }
    if (update.taxon) record.SetTaxon(*update.taxon, TaxonSource::kUser);
    record.excluded_from_training =
        update.excluded_from_training.value_or(record.excluded_from_training);
    return absl::OkStatus();
  });
}

absl::StatusOr<StoredDeployment> Corrector::TrimDeployment(std::string_view deployment,
                                                           const Trim& trim) {
  StoredDeployment trimmed;
  ABSL_RETURN_IF_ERROR(Edit([&](Draft& draft) -> absl::Status {
    for (AnimalDraft& animal : draft.animals) {
      auto& deployments = animal.record.deployments;
      const auto found = std::ranges::find(deployments, deployment, &DeploymentRecord::id);
      if (found == deployments.end()) continue;
      if (trim.start_ms) found->trimmed_start_ms = trim.start_ms;
      if (trim.end_ms) found->trimmed_end_ms = trim.end_ms;
      trimmed = {*found, animal.record.id};
      return found->period().empty() ? EndsBeforeStart() : absl::OkStatus();
    }
    return NotFound("DEPLOYMENT_NOT_FOUND",
                    absl::StrCat("The study ", Quoted(study_), " has no deployment ",
                                 Quoted(deployment), ". List its deployments to find the id."));
  }));
  return trimmed;
}

absl::StatusOr<Tally> Corrector::MarkRows(std::string_view animal, TimeRange times,
                                          Mark (*new_mark)(const Row&)) {
  if (times.empty()) return EndsBeforeStart();
  const auto plan = [&](Draft& draft) -> absl::Status {
    ABSL_ASSIGN_OR_RETURN(AnimalDraft* const found, draft.GetAnimal(animal));
    found->revisit = times;
    found->amend = [=](Row& row) {
      if (!times.Contains(row.time_ms)) return false;
      const Mark mark = new_mark(row);
      return std::exchange(row.user_mark, mark) != mark;
    };
    return absl::OkStatus();
  };
  ABSL_ASSIGN_OR_RETURN(Editor::Edited edited,
                        editor_.Edit(study_, Cause::kCorrection, check_, plan));
  return edited.draft.FindOrAddAnimal(animal).tally;
}

absl::Status Corrector::Edit(absl::FunctionRef<absl::Status(Draft&)> plan) {
  return editor_.Edit(study_, Cause::kCorrection, check_, plan).status();
}

}  // namespace misa::ingestion
