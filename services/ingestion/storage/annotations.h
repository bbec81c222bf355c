// Reads and writes what users add to their tracks, within the caller's transaction.

#ifndef MISA_SERVICES_INGESTION_STORAGE_ANNOTATIONS_H_
#define MISA_SERVICES_INGESTION_STORAGE_ANNOTATIONS_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/types/span.h"

#include "common/base/status.h"
#include "common/track/seasons.h"
#include "misa/v1/areas.pb.h"
#include "services/ingestion/storage/catalog.h"

namespace misa::ingestion::annotations {

// In the order in which they were made.
absl::StatusOr<std::vector<SeasonCorrection>> LoadCorrections(Sql& sql,
                                                              std::string_view animal_uid);
absl::Status SaveCorrections(Sql& sql, std::string_view animal_uid,
                             absl::Span<const SeasonCorrection> corrections);

// Without their outlines.
absl::StatusOr<std::vector<v1::NamedArea>> ListAreas(Sql& sql, const StudyRecord& study,
                                                     const Page& page);

// These two give the outline too.
absl::StatusOr<std::optional<v1::NamedArea>> FindArea(Sql& sql, const StudyRecord& study,
                                                      std::string_view name);
absl::StatusOr<v1::NamedArea> GetArea(Sql& sql, const StudyRecord& study, std::string_view name);

// Both also set the study's `area_revision`.
absl::Status SaveArea(Sql& sql, const StudyRecord& study, const v1::NamedArea& area);
absl::Status DeleteArea(Sql& sql, const StudyRecord& study, std::string_view id, int64_t revision);

// What a study keeps from the public, in order of id.
struct Hidden {
  std::vector<std::string> animal_uids;
  std::vector<v1::NamedArea> areas;  // Without their outlines.
};

absl::Status SetAnimalHidden(Sql& sql, std::string_view uid, bool hidden);
absl::Status SetAreaHidden(Sql& sql, std::string_view id, bool hidden);
absl::StatusOr<Hidden> LoadHidden(Sql& sql, const StudyRecord& study);

}  // namespace misa::ingestion::annotations

#endif  // MISA_SERVICES_INGESTION_STORAGE_ANNOTATIONS_H_
