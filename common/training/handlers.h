#ifndef MISA_COMMON_TRAINING_HANDLERS_H_
#define MISA_COMMON_TRAINING_HANDLERS_H_

#include <functional>

#include "common/base/status.h"
#include "common/rpc/client.h"
#include "common/rpc/router.h"
#include "common/storage/database.h"
#include "misa/v1/training.pb.h"

namespace misa::training {

// For services whose models lack one of TrainModelRequest's settings.
absl::Status RefuseFalseAlertRate(const v1::TrainModelRequest& request);
absl::Status RefuseHabitatSettings(const v1::TrainModelRequest& request);
absl::Status RefuseSeveralDevices(const v1::TrainModelRequest& request);

// The RPCs of training.proto, for any service that declares them.
class Handlers {
 public:
  // Loads a model, to prove that it can serve.
  using Load = std::function<absl::Status(const v1::Model&)>;

  // Refuses the settings that a service cannot train with.
  using Check = std::function<absl::Status(const v1::TrainModelRequest&)>;

  // `database` is a Trainer's, and must outlive the handlers. `device_count` is its Capacity's.
  Handlers(rpc::Client ingestion, storage::Database& database, Load load, Check check,
           int device_count = 1);

  // The Check of a service whose models have no settings of their own.
  static absl::Status CheckNoSettings(const v1::TrainModelRequest& request);

  void AddTo(rpc::Router& router) const;

 private:
  absl::StatusOr<v1::TrainModelResponse> TrainModel(const rpc::Call& call,
                                                    const v1::TrainModelRequest& request) const;
  absl::StatusOr<v1::GetJobResponse> GetJob(const rpc::Call& call,
                                            const v1::GetJobRequest& request) const;
  absl::StatusOr<v1::ListJobsResponse> ListJobs(const rpc::Call& call,
                                                const v1::ListJobsRequest& request) const;
  absl::StatusOr<v1::CancelJobResponse> CancelJob(const rpc::Call& call,
                                                  const v1::CancelJobRequest& request) const;
  absl::StatusOr<v1::ListModelsResponse> ListModels(const rpc::Call& call,
                                                    const v1::ListModelsRequest& request) const;
  absl::StatusOr<v1::ActivateModelResponse> ActivateModel(
      const rpc::Call& call, const v1::ActivateModelRequest& request) const;
  absl::StatusOr<v1::SetTrainingScheduleResponse> SetTrainingSchedule(
      const rpc::Call& call, const v1::SetTrainingScheduleRequest& request) const;

  const rpc::Client ingestion_;
  storage::Database& database_;
  const Load load_;
  const Check check_;
  const int device_count_;
};

}  // namespace misa::training

#endif  // MISA_COMMON_TRAINING_HANDLERS_H_
