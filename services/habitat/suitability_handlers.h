#ifndef MISA_SERVICES_HABITAT_SUITABILITY_HANDLERS_H_
#define MISA_SERVICES_HABITAT_SUITABILITY_HANDLERS_H_

#include <string_view>
#include <utility>
#include <vector>

#include "common/base/status.h"
#include "common/rpc/client.h"
#include "common/rpc/router.h"
#include "misa/v1/suitability.pb.h"
#include "services/habitat/model/stopover_sites.h"
#include "services/habitat/models.h"

namespace misa::habitat {

// The handlers of HabitatService's RPCs that ask a model. Thread-safe.
class SuitabilityHandlers {
 public:
  // `models` must outlive this.
  SuitabilityHandlers(const Models& models, rpc::Client ingestion)
      : models_(models), ingestion_(std::move(ingestion)) {}

  void AddTo(rpc::Router& router) const;

 private:
  absl::StatusOr<v1::ScorePointsResponse> ScorePoints(const rpc::Call& call,
                                                      const v1::ScorePointsRequest& request) const;
  absl::StatusOr<v1::ScoreTrackResponse> ScoreTrack(const rpc::Call& call,
                                                    const v1::ScoreTrackRequest& request) const;
  absl::StatusOr<v1::GetResponseCurvesResponse> GetResponseCurves(
      const rpc::Call& call, const v1::GetResponseCurvesRequest& request) const;
  absl::StatusOr<v1::DrawMapResponse> Draw(const rpc::Call& call,
                                           const v1::DrawMapRequest& request) const;
  absl::StatusOr<v1::ListStopoverSitesResponse> ListStopoverSites(
      const rpc::Call& call, const v1::ListStopoverSitesRequest& request) const;

  absl::StatusOr<ServingModel> FindModel(const rpc::Call& call, std::string_view study_name,
                                         std::string_view taxon) const;

  // Of the animals that the model is for, those that took no part in its training too.
  absl::StatusOr<std::vector<SiteVisit>> ReadStopovers(const rpc::Call& call,
                                                       const ServingModel& model) const;

  const Models& models_;
  const rpc::Client ingestion_;
};

}  // namespace misa::habitat

#endif  // MISA_SERVICES_HABITAT_SUITABILITY_HANDLERS_H_
