#include "services/anomaly/handlers/precise_study.h"

#include "common/rpc/study_tracks.h"

namespace misa::anomaly {

absl::StatusOr<v1::Study> GetPreciseStudy(const rpc::Client& ingestion, const rpc::Call& call,
                                          std::string_view name) {
  if (!call.view.is_public) return rpc::GetStudy(ingestion, call, name);
  return Error(
      absl::StatusCode::kPermissionDenied, "PRECISE_VIEW_REQUIRED",
      "Alerts and season scores rest on precise fixes, so the public view has none. Ask in the "
      "precise view.");
}

}  // namespace misa::anomaly
