#include "common/training/model_metrics.h"

#include <utility>
#include <vector>

#include "absl/log/absl_log.h"
#include "absl/strings/str_cat.h"

#include "common/training/jobs.h"
#include "common/training/model_store.h"

namespace misa::training {
namespace {

using metrics::Labels;
using metrics::Samples;

Labels With(Labels labels, Labels more) {
  labels.merge(more);
  return labels;
}

void AddRouteSkill(const v1::RouteSkill& skill, const Labels& model, Samples& samples) {
  for (const v1::RouteScore& score : skill.scores()) {
    samples.Add("misa_model_energy_score_meters", "Forecast error on held-out animals, by method.",
                With(model, {{"method", score.method()},
                             {"horizon_days", absl::StrCat(score.horizon_days())}}),
                score.energy_km() * 1000);
  }
  for (const v1::RegionCoverage& coverage : skill.coverage()) {
    samples.Add("misa_model_coverage_ratio", "How often a level's regions held a held-out animal.",
                With(model, {{"level", absl::StrCat(coverage.level())},
                             {"horizon_days", absl::StrCat(coverage.horizon_days())}}),
                coverage.inside_share());
  }
}

void AddModel(const v1::Model& model, Samples& samples) {
  const Labels labels = {{"study_id", model.study_id()},
                         {"taxon", model.taxon()},
                         {"view", model.public_view() ? "public" : "precise"}};
  samples.Add("misa_model_version", "The version that serves.",
              With(labels, {{"method", model.method()}, {"device", model.device()}}),
              model.version());
  samples.Add("misa_model_create_timestamp_seconds", "When it was trained.", labels,
              model.create_time().seconds());
  samples.Add("misa_model_last_fix_timestamp_seconds", "The latest fix that it learned from.",
              labels, model.last_fix_time().seconds());
  samples.Add("misa_model_training_seconds", "How long its training took.", labels,
              model.training_seconds());
  if (model.anomaly_skill().animal_years() > 0) {
    samples.Add("misa_model_alerts_per_animal_year", "Alerts that it raised on held-out animals.",
                labels, model.anomaly_skill().alerts_per_animal_year());
  }
  for (const v1::HabitatSkill::Score& score : model.habitat_skill().scores()) {
    samples.Add("misa_model_auc_ratio", "A habitat model's AUC on held-out data, by method.",
                With(labels, {{"method", score.method()}, {"held_out", score.held_out()}}),
                score.auc());
  }
  if (model.has_route_skill()) AddRouteSkill(model.route_skill(), labels, samples);
}

}  // namespace

void CollectModelMetrics(storage::Database& database, Samples& samples) {
  const absl::Status status = database.Read([&](storage::Transaction& sql) -> absl::Status {
    ABSL_ASSIGN_OR_RETURN(const int64_t job_count, jobs::CountUnfinished(sql));
    samples.Add("misa_jobs_unfinished", "Training jobs that are queued or running.", {}, job_count);
    ABSL_ASSIGN_OR_RETURN(const std::vector<v1::Model> models, ModelStore::ListAllServing(sql));
    for (const v1::Model& model : models) {
      if (!model.has_as_of_time()) AddModel(model, samples);
    }
    return absl::OkStatus();
  });
  ABSL_LOG_IF(ERROR, !status.ok()) << "Cannot read the models' metrics: " << status.message();
}

}  // namespace misa::training
