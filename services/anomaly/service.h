#ifndef MISA_SERVICES_ANOMALY_SERVICE_H_
#define MISA_SERVICES_ANOMALY_SERVICE_H_

#include <memory>

#include "common/base/cache.h"
#include "common/server/service.h"
#include "common/training/handlers.h"
#include "misa/v1/anomaly.pb.h"
#include "services/anomaly/alert_handlers.h"
#include "services/anomaly/delivery/courier.h"
#include "services/anomaly/field/packs.h"
#include "services/anomaly/models.h"
#include "services/anomaly/season_ranks.h"
#include "services/anomaly/watch/watch.h"

namespace misa::anomaly {

// misa.v1.AnomalyService.
class AnomalyService final : public Service {
 public:
  static absl::StatusOr<std::unique_ptr<Service>> Create(const ServiceConfig& config);

  void AddHandlers(rpc::Router& router) override;

 private:
  // What can fail to open.
  struct Parts;

  // An animal to check, and the state that its fixes follow on.
  struct Subject;

  explicit AnomalyService(Parts parts);

  absl::StatusOr<v1::DetectAnomaliesResponse> DetectAnomalies(
      const rpc::Call& call, const v1::DetectAnomaliesRequest& request) const;
  absl::StatusOr<v1::ListSeasonScoresResponse> ListSeasonScores(
      const rpc::Call& call, const v1::ListSeasonScoresRequest& request) const;

  absl::StatusOr<Subject> FindSubject(const rpc::Call& call, const v1::Study& study,
                                      const v1::DetectAnomaliesRequest& request) const;

  const std::unique_ptr<storage::Database> database_;
  const std::unique_ptr<Cache<SeasonRanks>> season_ranks_;
  const std::unique_ptr<Models> models_;
  const Sources sources_;
  Bell news_;
  const training::Handlers training_;
  Watch watch_;
  Courier courier_;
  const AlertHandlers alerts_;
  const Packs packs_;
};

}  // namespace misa::anomaly

#endif  // MISA_SERVICES_ANOMALY_SERVICE_H_
