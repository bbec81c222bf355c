// Reads and writes the catalogue's tables, within the caller's transaction.

#ifndef MISA_SERVICES_INGESTION_STORAGE_CATALOG_H_
#define MISA_SERVICES_INGESTION_STORAGE_CATALOG_H_

#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/status.h"
#include "common/storage/database.h"
#include "services/ingestion/rows/records.h"

namespace misa::ingestion {

using Sql = storage::Transaction;

// Part of a list in order of key. The default is all of it, but for the empty key.
struct Page {
  std::string after;
  int64_t size = std::numeric_limits<int64_t>::max();
};

struct StoredAnimal {
  AnimalRecord record;
  Totals totals;
  int64_t revision = 0;  // Of the latest write that concerned it.
  bool hidden_from_public = false;
};

struct StoredDeployment {
  DeploymentRecord record;
  std::string animal_id;
};

struct StudySummary {
  int animal_count = 0;
  std::set<std::string> taxa;
  int64_t fix_count = 0;
  std::vector<std::string> uncounted_animal_uids;  // Their fixes are not in `fix_count`.
};

namespace catalog {

absl::Status StudyNotFound(std::string_view name);
absl::Status AnimalNotFound(const StudyRecord& study, std::string_view id);

absl::StatusOr<std::optional<StudyRecord>> FindStudy(Sql& sql, std::string_view name);
absl::StatusOr<StudyRecord> GetStudy(Sql& sql, std::string_view name);
absl::StatusOr<StudyRecord> GetStudyById(Sql& sql, std::string_view id);
absl::StatusOr<std::vector<StudyRecord>> ListStudies(Sql& sql, const Page& page);
// Counts the fixes up to `end_ms`, but for the animals that have fixes on both sides of it.
absl::StatusOr<StudySummary> Summarize(Sql& sql, const StudyRecord& study, int64_t end_ms);
// Leaves the revision to the change log, and `area_revision` to the areas.
absl::Status SaveStudy(Sql& sql, const StudyRecord& study);
absl::Status DeleteStudy(Sql& sql, const StudyRecord& study);

// These four leave the records' deployments and former ids empty. Only FindAnimal() gives the
// record of nobody.
absl::StatusOr<std::optional<StoredAnimal>> FindAnimal(Sql& sql, const StudyRecord& study,
                                                       std::string_view id);
absl::StatusOr<StoredAnimal> GetAnimal(Sql& sql, const StudyRecord& study, std::string_view id);
absl::StatusOr<StoredAnimal> GetAnimalByUid(Sql& sql, const StudyRecord& study,
                                            std::string_view uid);
absl::StatusOr<std::vector<StoredAnimal>> ListAnimals(Sql& sql, const StudyRecord& study,
                                                      const Page& page);

// Whole records, as SaveAnimal() takes them: all of a study's, or the one that has or had an id.
absl::StatusOr<std::vector<AnimalRecord>> LoadAnimals(Sql& sql, const StudyRecord& study);
absl::StatusOr<std::optional<AnimalRecord>> LoadAnimal(Sql& sql, const StudyRecord& study,
                                                       std::string_view id);

// Also adds its deployments' tags, and takes over any deployment or former id that it names.
absl::Status SaveAnimal(Sql& sql, const StudyRecord& study, const AnimalRecord& animal);
// If it was hidden from the public, so is any animal that is later made under one of its ids.
absl::Status DeleteAnimal(Sql& sql, const AnimalRecord& animal);

absl::StatusOr<std::map<std::string, Attributes>> ListTags(Sql& sql, const StudyRecord& study,
                                                           const Page& page);
absl::Status SaveTag(Sql& sql, const StudyRecord& study, std::string_view id,
                     const Attributes& attributes);
// Leaves a tag that has a deployment.
absl::Status DeleteUndeployedTag(Sql& sql, const StudyRecord& study, std::string_view id);

// An empty `animal_uid` stands for every animal.
absl::StatusOr<std::vector<StoredDeployment>> ListDeployments(Sql& sql, const StudyRecord& study,
                                                              std::string_view animal_uid,
                                                              const Page& page);

}  // namespace catalog
}  // namespace misa::ingestion

#endif  // MISA_SERVICES_INGESTION_STORAGE_CATALOG_H_
