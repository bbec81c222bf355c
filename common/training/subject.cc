#include "common/training/subject.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

#include "common/rpc/convert.h"
#include "common/training/selection.h"

namespace misa::training {
namespace {

constexpr int kMaxHistoryFixes = 500'000;

}  // namespace

absl::Status RequireAnimalOrHistory(std::string_view animal, const InlineHistory& history) {
  if (animal.empty() != history.empty()) return absl::OkStatus();
  return InvalidArgument("ANIMAL_OR_HISTORY", "Give either animal or history, and not both.");
}

absl::StatusOr<rpc::AnimalTrack> ReadHistory(const InlineHistory& history, const View& view) {
  if (history.size() > kMaxHistoryFixes) {
    return InvalidArgument("HISTORY_TOO_LONG",
                           absl::StrCat("history has ", history.size(), " fixes, but may have ",
                                        kMaxHistoryFixes, "."));
  }
  ABSL_ASSIGN_OR_RETURN(const std::vector<Fix> fixes, rpc::ReadFixes(history, "history"));
  const std::vector<TagReadings> readings = rpc::ToReadings(history);
  std::vector<size_t> order;
  for (size_t i = 0; i < fixes.size(); ++i) {
    if (fixes[i].time <= view.as_of && fixes[i].place != geo::LatLng()) order.push_back(i);
  }
  if (order.empty()) {
    return InvalidArgument("NO_FIXES",
                           "Every fix in history is later than the as-of time, or is at 0,0, which "
                           "tags send for no position.");
  }
  const auto time_of = [&](size_t i) { return fixes[i].time; };
  std::ranges::stable_sort(order, {}, time_of);
  order.erase(std::ranges::unique(order, {}, time_of).begin(), order.end());
  if (time_of(order.back()) > absl::FromCivil(absl::CivilYear(9999), absl::UTCTimeZone())) {
    return InvalidArgument("INVALID_FIX", "The last fix in history is too far in the future.");
  }
  rpc::AnimalTrack animal;
  for (const size_t i : order) {
    animal.track.fixes.push_back(fixes[i]);
    if (!readings.empty()) animal.readings.push_back(readings[i]);
  }
  return animal;
}

absl::StatusOr<std::string> ReadTaxon(const v1::Study& study, std::string_view taxon) {
  std::string model_taxon = ModelTaxon(study, taxon);
  if (study.taxa().empty() || std::ranges::count(study.taxa(), model_taxon) > 0) return model_taxon;
  return InvalidArgument("INVALID_TAXON",
                         absl::StrCat("taxon must be one of the study's: \"",
                                      absl::StrJoin(study.taxa(), "\", \""), "\"."));
}

absl::Status RequireSameStudy(const v1::Study& first, const v1::Study& later, const View& view) {
  if (later.id() != first.id()) {
    return Error(absl::StatusCode::kUnavailable, "STUDY_REPLACED",
                 "Another study took this name meanwhile. Try again.");
  }
  if (!view.is_public || later.public_terms() == first.public_terms()) return absl::OkStatus();
  return Error(absl::StatusCode::kUnavailable, "STUDY_CHANGED",
               "The study's public view changed meanwhile. Try again.");
}

absl::StatusOr<rpc::AnimalTrack> ReadAnimal(const rpc::Client& ingestion, const rpc::Call& call,
                                            const v1::Study& study,
                                            const v1::ReadTracksRequest& request) {
  ABSL_ASSIGN_OR_RETURN(rpc::StudyTracks tracks, rpc::ReadTracks(ingestion, call, request));
  ABSL_RETURN_IF_ERROR(RequireSameStudy(study, tracks.study, call.view));
  if (tracks.animals.empty() || tracks.animals.front().track.fixes.empty()) {
    return FailedPrecondition(
        "NO_FIXES", absl::StrCat("The animal \"", request.animals(0), "\" has no usable fix",
                                 call.view == View() ? "" : " in this view",
                                 ". `misa animals` shows which have."));
  }
  return std::move(tracks.animals.front());
}

}  // namespace misa::training
