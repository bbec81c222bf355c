#include "services/route/subject.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

#include "common/rpc/study_tracks.h"
#include "common/training/selection.h"
#include "services/route/question.h"

namespace misa::route {
namespace {

absl::StatusOr<Subject> FindStored(const rpc::Client& ingestion, const rpc::Call& call,
                                   const v1::ForecastRouteRequest& request, Query& query) {
  ABSL_ASSIGN_OR_RETURN(
      rpc::StudyTracks tracks,
      rpc::ReadTracks(ingestion, call, HistoryRequest(request.study(), request.animal())));
  if (tracks.animals.empty() || tracks.animals.front().track.fixes.empty()) {
    return FailedPrecondition(
        "NO_FIXES", absl::StrCat("The animal \"", request.animal(), "\" has no usable fix",
                                 call.view == View() ? ". `misa fixes set-aside` says why."
                                                     : " in this view."));
  }
  auto& [animal, track] = tracks.animals.front();
  query.animal = track.animal;
  query.history = std::move(track.fixes);
  return Subject{tracks.study, training::ModelTaxon(tracks.study, animal.taxon())};
}

absl::StatusOr<Subject> FindInline(const rpc::Client& ingestion, const rpc::Call& call,
                                   const v1::ForecastRouteRequest& request) {
  ABSL_ASSIGN_OR_RETURN(v1::Study study, rpc::GetStudy(ingestion, call, request.study()));
  std::string taxon = training::ModelTaxon(study, request.taxon());
  if (!study.taxa().empty() && std::ranges::count(study.taxa(), taxon) == 0) {
    return InvalidArgument("INVALID_TAXON",
                           absl::StrCat("taxon must be one of the study's: \"",
                                        absl::StrJoin(study.taxa(), "\", \""), "\"."));
  }
  return Subject{std::move(study), std::move(taxon)};
}

}  // namespace

absl::StatusOr<Subject> FindSubject(const rpc::Client& ingestion, const rpc::Call& call,
                                    const v1::ForecastRouteRequest& request, Query& query) {
  return request.animal().empty() ? FindInline(ingestion, call, request)
                                  : FindStored(ingestion, call, request, query);
}

}  // namespace misa::route
