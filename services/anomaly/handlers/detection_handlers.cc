#include "services/anomaly/handlers/detection_handlers.h"

#include <string>
#include <utility>

#include "absl/strings/numbers.h"

#include "common/rpc/convert.h"
#include "common/training/selection.h"
#include "common/training/subject.h"
#include "services/anomaly/handlers/precise_study.h"
#include "services/anomaly/storage/checkpoints.h"

namespace misa::anomaly {

struct DetectionHandlers::Subject {
  rpc::AnimalTrack animal;
  Checkpoint origin;
};

void DetectionHandlers::AddTo(rpc::Router& router) const {
  router.Add(this, &DetectionHandlers::DetectAnomalies);
  router.Add(this, &DetectionHandlers::ListSeasonScores);
}

absl::StatusOr<v1::DetectAnomaliesResponse> DetectionHandlers::DetectAnomalies(
    const rpc::Call& call, const v1::DetectAnomaliesRequest& request) const {
  ABSL_RETURN_IF_ERROR(training::RequireAnimalOrHistory(request.animal(), request.history()));
  ABSL_ASSIGN_OR_RETURN(const v1::Study study,
                        rpc::GetStudy(sources_.ingestion(), call, request.study()));
  ABSL_ASSIGN_OR_RETURN(const Subject subject, FindSubject(call, study, request));
  const rpc::AnimalTrack& animal = subject.animal;
  ABSL_ASSIGN_OR_RETURN(const Models::Handle model,
                        sources_.models().Find(study, animal.animal.taxon(), call.view));
  ABSL_ASSIGN_OR_RETURN(
      Tracker tracker,
      Tracker::Resume(model->detector, nullptr, animal.track.animal, subject.origin.state));
  tracker.ObserveAll(animal);

  v1::DetectAnomaliesResponse response;
  for (v1::Anomaly& anomaly : tracker.Episodes(animal)) {
    *response.add_anomalies() = std::move(anomaly);
  }
  *response.mutable_model() = training::WithStaleMark(model->description, study);
  response.set_simulated(study.simulated());
  if (model->description.version() == 0) {
    response.add_warnings(
        call.view == View()
            ? "This taxon has no model yet, so the plain rules answered. Run `misa train anomaly`."
            : "No trained model fits this view, so the plain rules answered. To get one, run "
              "`misa train anomaly` with the same --as-of or --public.");
  }
  if (call.view.is_public) {
    response.add_warnings(
        "Public fixes are rounded to a grid, which makes a resident look stationary.");
  }
  return response;
}

absl::StatusOr<DetectionHandlers::Subject> DetectionHandlers::FindSubject(
    const rpc::Call& call, const v1::Study& study,
    const v1::DetectAnomaliesRequest& request) const {
  Subject subject;
  if (request.animal().empty()) {
    ABSL_ASSIGN_OR_RETURN(subject.animal, training::ReadHistory(request.history(), call.view));
    ABSL_ASSIGN_OR_RETURN(*subject.animal.animal.mutable_taxon(),
                          training::ReadTaxon(study, request.taxon()));
    return subject;
  }
  v1::ReadTracksRequest whole;
  whole.set_study(study.name());
  whole.add_animals(request.animal());
  whole.set_include_readings(true);
  ABSL_ASSIGN_OR_RETURN(subject.animal,
                        training::ReadAnimal(sources_.ingestion(), call, study, whole));
  ABSL_ASSIGN_OR_RETURN(subject.origin, database_.Read([&](Sql& sql) {
    return checkpoints::FindOrigin(sql, subject.animal.track.animal, call.view);
  }));
  return subject;
}

absl::StatusOr<v1::ListSeasonScoresResponse> DetectionHandlers::ListSeasonScores(
    const rpc::Call& call, const v1::ListSeasonScoresRequest& request) const {
  ABSL_ASSIGN_OR_RETURN(const int page_size, rpc::ReadPageSize(request.page_size()));
  size_t next = 0;
  if (!request.page_token().empty() && !absl::SimpleAtoi(request.page_token(), &next)) {
    return rpc::InvalidPageToken();
  }
  ABSL_ASSIGN_OR_RETURN(const v1::Study study,
                        GetPreciseStudy(sources_.ingestion(), call, request.study()));
  ABSL_RETURN_IF_ERROR(sources_.RequireAnimal(call, study, request.animal()));
  ABSL_ASSIGN_OR_RETURN(const SeasonRanker::Handle ranks,
                        ranker_.Rank(call, study, sources_.models()));
  v1::ListSeasonScoresResponse response;
  response.set_ranked_count(ranks->size());
  for (; next < ranks->size() && response.scores_size() < page_size; ++next) {
    const v1::SeasonScore& score = (*ranks)[next];
    if (request.animal().empty() || request.animal() == score.animal()) {
      *response.add_scores() = score;
    }
  }
  if (next < ranks->size()) response.set_next_page_token(std::to_string(next));
  return response;
}

}  // namespace misa::anomaly
