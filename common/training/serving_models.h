#ifndef MISA_COMMON_TRAINING_SERVING_MODELS_H_
#define MISA_COMMON_TRAINING_SERVING_MODELS_H_

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"

#include "common/base/status.h"
#include "common/base/worker.h"
#include "common/rpc/client.h"
#include "common/training/model_cache.h"
#include "common/training/trainer.h"

namespace misa::training {

// Every study's models of one service: trains them in the background, and keeps those in use in
// memory, within ModelMemorySetting(). Thread-safe.
//
// The database alone says which version answers, so all replicas change over at one moment. Where
// a study is in use, its next version is loaded ahead of the requests: before that moment by the
// replica that publishes it, and within a second by the others. A replaced version then leaves.
class ServingModels {
 public:
  using Loaded = ModelCache::Loaded;

  struct Options {
    // Its `on_deletion` is for what else the service keeps, and may be unset.
    Trainer::Options training;
    // Reads a model's files, and readies it for its first request.
    std::function<absl::StatusOr<Loaded>(const v1::Model&, const std::filesystem::path&)> load;
    // Whether a quarter of the budget is kept for baselines. They stay apart, so that a run of
    // replays cannot push the trained models out.
    bool has_baselines = false;
  };

  static absl::StatusOr<std::unique_ptr<ServingModels>> Start(rpc::Client ingestion,
                                                              Options options);

  // As ChooseModel(), among those that serve now.
  absl::StatusOr<std::optional<v1::Model>> Choose(const v1::Study& study, std::string_view taxon,
                                                  const View& view) const;

  // `Model` is the type that the options' `load` makes.
  template <typename Model>
  absl::StatusOr<std::shared_ptr<const Model>> Load(const v1::Model& model) const {
    ABSL_ASSIGN_OR_RETURN(const std::shared_ptr<const void> loaded, LoadAny(model));
    return std::static_pointer_cast<const Model>(loaded);
  }

  // The `Model` that `make` builds from what a view shows, kept until the study changes.
  template <typename Model>
  absl::StatusOr<std::shared_ptr<const Model>> Baseline(
      const v1::Study& study, std::string_view taxon, const View& view,
      absl::FunctionRef<absl::StatusOr<Loaded>()> make) const {
    ABSL_ASSIGN_OR_RETURN(const std::shared_ptr<const void> made,
                          AnyBaseline(study, taxon, view, make));
    return std::static_pointer_cast<const Model>(made);
  }

  storage::Database& database() const { return trainer_->database(); }
  const ModelStore& store() const { return trainer_->store(); }

 private:
  using Versions = std::map<std::string, std::string>;

  ServingModels(const Options& options, int64_t budget_bytes);

  absl::StatusOr<std::shared_ptr<const void>> LoadAny(const v1::Model& model) const;
  absl::StatusOr<std::shared_ptr<const void>> AnyBaseline(
      const v1::Study& study, std::string_view taxon, const View& view,
      absl::FunctionRef<absl::StatusOr<Loaded>()> make) const;

  bool IsInUse(const std::string& study_id) const;
  void LoadIfInUse(const v1::Model& model) const;
  absl::Status LoadSuccessors(const Versions& versions);
  absl::StatusOr<bool> Tidy();

  const std::filesystem::path data_directory_;
  const decltype(Options::load) load_;
  mutable ModelCache trained_;
  mutable std::optional<ModelCache> baselines_;
  std::unique_ptr<Trainer> trainer_;

  // Only the tidier touches these two.
  Versions seen_versions_;
  int64_t seen_departure_count_ = 0;

  const Bell never_rung_;  // Another replica could not ring it.
  std::optional<Worker> tidier_;
};

}  // namespace misa::training

#endif  // MISA_COMMON_TRAINING_SERVING_MODELS_H_
