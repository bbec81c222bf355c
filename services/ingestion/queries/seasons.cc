#include "services/ingestion/queries/seasons.h"

#include <algorithm>
#include <tuple>
#include <utility>
#include <vector>

#include "common/rpc/convert.h"
#include "common/rpc/study_seasons.h"
#include "services/ingestion/queries/paging.h"

namespace misa::ingestion {
namespace {

// A middle of many rounded fixes can be much finer than any of them.
void RoundPlaces(const StudyRecord& study, Season& season) {
  season.origin = RoundToPublicGrid(study, season.origin);
  season.destination = RoundToPublicGrid(study, season.destination);
  for (Stopover& stop : season.stopovers) stop.place = RoundToPublicGrid(study, stop.place);
}

}  // namespace

absl::StatusOr<std::vector<Season>> SeasonsInView(const StudyView& study,
                                                  const StoredAnimal& animal) {
  ABSL_ASSIGN_OR_RETURN(const auto corrections, study.ReadCorrections(animal));
  ABSL_ASSIGN_OR_RETURN(const std::vector<Fix> fixes, study.ReadFixes(animal, TimeRange::All()));
  std::vector<Season> seasons = FindSeasons(fixes, study.record().season_scales, corrections);
  if (study.is_public()) {
    for (Season& season : seasons) RoundPlaces(study.record(), season);
  }
  return seasons;
}

absl::StatusOr<v1::ListSeasonsResponse> ListSeasons(const StudyView& study, std::string_view animal,
                                                    const Page& page, const CancelCheck& check) {
  ABSL_ASSIGN_OR_RETURN(const ItemKey after, ItemKey::Decode(page.after));
  ABSL_ASSIGN_OR_RETURN(const auto animals, study.SelectAnimalsFrom(animal, after.animal));
  PageFiller filler(page, &v1::ListSeasonsResponse::mutable_seasons);
  for (const StoredAnimal& stored : animals) {
    ABSL_RETURN_IF_ERROR(check());
    ABSL_ASSIGN_OR_RETURN(const std::vector<Season> seasons, SeasonsInView(study, stored));
    for (const Season& season : seasons) {
      const ItemKey key{.animal = stored.record.id, .time_ms = absl::ToUnixMillis(season.start)};
      if (key > after && !filler.Add(key.Encode(), DescribeSeason(stored.record, season))) {
        return std::move(filler).Finish();
      }
    }
  }
  return std::move(filler).Finish();
}

absl::StatusOr<v1::ListSeasonCorrectionsResponse> ListSeasonCorrections(const StudyView& study,
                                                                        std::string_view animal,
                                                                        const Page& page) {
  ABSL_ASSIGN_OR_RETURN(const ItemKey after, ItemKey::Decode(page.after));
  ABSL_ASSIGN_OR_RETURN(const auto animals, study.SelectAnimalsFrom(animal, after.animal));
  PageFiller filler(page, &v1::ListSeasonCorrectionsResponse::mutable_corrections);
  for (const StoredAnimal& stored : animals) {
    ABSL_ASSIGN_OR_RETURN(auto corrections, study.ReadCorrections(stored));
    if (corrections.empty()) continue;
    ABSL_ASSIGN_OR_RETURN(const std::vector<Season> seasons, SeasonsInView(study, stored));
    std::ranges::sort(corrections, {},
                      [](const auto& c) { return std::tuple(c.time, c.boundary); });
    for (const SeasonCorrection& correction : corrections) {
      const ItemKey key{.animal = stored.record.id,
                        .time_ms = absl::ToUnixMillis(correction.time),
                        .ordinal = static_cast<uint64_t>(correction.boundary)};
      v1::SeasonCorrection proto;
      proto.set_animal(stored.record.id);
      proto.set_boundary(static_cast<v1::SeasonCorrection::Boundary>(correction.boundary));
      *proto.mutable_time() = rpc::ToProto(correction.time);
      proto.set_applied(FindCorrected(seasons, correction) != nullptr);
      if (key > after && !filler.Add(key.Encode(), proto)) return std::move(filler).Finish();
    }
  }
  return std::move(filler).Finish();
}

v1::Season DescribeSeason(const AnimalRecord& animal, const Season& season) {
  v1::Season proto = rpc::ToProto(season);
  proto.set_animal(animal.id);
  proto.set_animal_uid(animal.uid);
  return proto;
}

}  // namespace misa::ingestion
