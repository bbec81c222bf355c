#include "services/route/subjects.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

#include "common/training/selection.h"
#include "services/route/question.h"

namespace misa::route {

absl::StatusOr<Subject> Subjects::Find(const rpc::Call& call,
                                       const v1::ForecastRouteRequest& request, Query& query) {
  ABSL_ASSIGN_OR_RETURN(const v1::Study study,
                        studies_.Read(rpc::ViewKey(call.view) + request.study(), [&] {
                          return rpc::GetStudy(ingestion_, call, request.study());
                        }));
  if (request.animal().empty()) {
    std::string taxon = training::ModelTaxon(study, request.taxon());
    if (study.taxa().empty() || std::ranges::count(study.taxa(), taxon) > 0) {
      return Subject{study, std::move(taxon)};
    }
    return InvalidArgument("INVALID_TAXON",
                           absl::StrCat("taxon must be one of the study's: \"",
                                        absl::StrJoin(study.taxa(), "\", \""), "\"."));
  }
  ABSL_ASSIGN_OR_RETURN(const History history,
                        histories_.Get(rpc::SnapshotKey(study, call.view) + request.animal(),
                                       [&] { return ReadHistory(call, study, request.animal()); }));
  query.animal = history->track.animal;
  query.history = history->track.fixes;
  return Subject{study, training::ModelTaxon(study, history->animal.taxon())};
}

absl::StatusOr<Subjects::History> Subjects::ReadHistory(const rpc::Call& call,
                                                        const v1::Study& study,
                                                        const std::string& animal) const {
  ABSL_ASSIGN_OR_RETURN(rpc::StudyTracks tracks,
                        rpc::ReadTracks(ingestion_, call, HistoryRequest(study.name(), animal)));
  if (tracks.study.id() != study.id()) {
    return Error(absl::StatusCode::kUnavailable, "STUDY_REPLACED",
                 "Another study took this name meanwhile. Try again.");
  }
  if (tracks.animals.empty() || tracks.animals.front().track.fixes.empty()) {
    return FailedPrecondition("NO_FIXES",
                              absl::StrCat("The animal \"", animal, "\" has no usable fix",
                                           call.view == View() ? "" : " in this view",
                                           ". `misa animals` shows which have."));
  }
  return std::make_shared<rpc::AnimalTrack>(std::move(tracks.animals.front()));
}

}  // namespace misa::route
