#include "services/story/cards/exposure.h"

#include <algorithm>
#include <memory>
#include <string_view>
#include <utility>

#include "absl/hash/hash.h"
#include "absl/strings/str_cat.h"

#include "common/rpc/study_tracks.h"

namespace misa::story {
namespace {

constexpr size_t kTrackVerdictCount = 4096;
constexpr View kPresentPublicView{.is_public = true};

}  // namespace

Exposure::Exposure(rpc::Client ingestion, storage::Database& database,
                   const PassageFinder* passages)
    : ingestion_(std::move(ingestion)),
      database_(database),
      passages_(passages),
      track_verdicts_(kTrackVerdictCount) {}

absl::StatusOr<std::string> Exposure::Judge(const rpc::Call& call, const v1::Study& public_study,
                                            const StoredCard& stored) const {
  if (!stored.card.public_view()) return "It was written from precise data.";
  ABSL_ASSIGN_OR_RETURN(CardBasis basis, database_.Read([&](card_store::Sql& sql) {
    return card_store::GetBasis(sql, stored.card.id());
  }));
  if (public_study.public_grid_degrees() > basis.grid_degrees) {
    return "The public view now rounds places more coarsely than the card does.";
  }
  for (const std::string& passage_id : basis.passage_ids) {
    bool shows = false;
    if (passages_ != nullptr) {
      ABSL_ASSIGN_OR_RETURN(shows,
                            passages_->Shows(stored.study_id, passage_id, kPresentPublicView));
    }
    if (!shows) return "A document that it draws on has been changed, withdrawn or deleted.";
  }
  // Where both animals are a cause, its own is the one to name.
  std::ranges::partition(basis.tracks, [&](const CardBasis::Track& track) {
    return track.animal_uid == stored.animal_uid;
  });
  for (const CardBasis::Track& track : basis.tracks) {
    ABSL_ASSIGN_OR_RETURN(const std::string verdict, JudgeTrack(call, public_study, track));
    if (verdict.empty()) continue;
    return absl::StrCat(verdict, track.animal_uid == stored.animal_uid
                                     ? " its animal."
                                     : " another animal that it names.");
  }
  return "";
}

// The start of a sentence that goes on to name the animal, or empty.
absl::StatusOr<std::string> Exposure::JudgeTrack(const rpc::Call& call,
                                                 const v1::Study& public_study,
                                                 const CardBasis::Track& track) const {
  const auto compare = [&]() -> absl::StatusOr<std::string_view> {
    rpc::Call public_call = call;
    public_call.view = kPresentPublicView;
    v1::ReadTracksRequest request;
    request.set_study_id(public_study.id());
    request.add_animal_uids(track.animal_uid);
    const absl::StatusOr<rpc::StudyTracks> shown =
        rpc::ReadTracks(ingestion_, public_call, request);
    if (absl::IsNotFound(shown.status()) || (shown.ok() && shown->animals.empty())) {
      return "The public view no longer shows";
    }
    ABSL_RETURN_IF_ERROR(shown.status());
    const bool has_all =
        std::ranges::includes(shown->animals.front().track.fixes, track.fix_times, {}, &Fix::time);
    return has_all ? "" : "The card rests on fixes that the public view no longer shows, of";
  };
  const std::string key = absl::StrCat(rpc::SnapshotKey(public_study, kPresentPublicView),
                                       track.animal_uid, "/", absl::HashOf(track.fix_times));
  ABSL_ASSIGN_OR_RETURN(
      const auto verdict,
      track_verdicts_.Get(key, [&]() -> absl::StatusOr<Cache<std::string>::Handle> {
        ABSL_ASSIGN_OR_RETURN(const std::string_view words, compare());
        return std::make_shared<std::string>(words);
      }));
  return *verdict;
}

}  // namespace misa::story
