#include "services/ingestion/writing/draft.h"

#include <utility>

#include "absl/time/clock.h"

#include "common/base/random_id.h"
#include "services/ingestion/rows/text.h"

namespace misa::ingestion {

std::vector<std::string> AnimalDraft::AllIds() const {
  std::vector<std::string> ids = {record.id};
  ids.insert(ids.end(), record.former_ids.begin(), record.former_ids.end());
  return ids;
}

absl::StatusOr<Draft> Draft::Load(Sql& sql, std::string_view study_name,
                                  const std::filesystem::path& spool_directory) {
  Draft draft(spool_directory);
  ABSL_ASSIGN_OR_RETURN(draft.stored_study, catalog::FindStudy(sql, study_name));
  draft.study = draft.stored_study ? *draft.stored_study : NewStudy(study_name);
  ABSL_ASSIGN_OR_RETURN(draft.stored_tags, catalog::ListTags(sql, draft.study, {}));
  draft.tags = draft.stored_tags;
  ABSL_ASSIGN_OR_RETURN(const std::vector<AnimalRecord> records,
                        catalog::LoadAnimals(sql, draft.study));
  for (const AnimalRecord& record : records) {
    draft.animals.push_back({.stored = record, .record = record});
    for (const std::string& id : draft.animals.back().AllIds()) {
      draft.animal_by_id_[id] = draft.animals.size() - 1;
    }
  }
  return draft;
}

absl::StatusOr<AnimalDraft*> Draft::GetAnimal(std::string_view id) {
  ABSL_RETURN_IF_ERROR(CheckName(id, "The animal's id"));
  const auto found = animal_by_id_.find(id);
  if (found == animal_by_id_.end() || animals[found->second].record.id != id) {
    return catalog::AnimalNotFound(study, id);
  }
  return &animals[found->second];
}

AnimalDraft& Draft::FindOrAddAnimal(std::string_view id) {
  const auto [entry, is_new] = animal_by_id_.try_emplace(id, animals.size());
  if (is_new) animals.push_back({.record = {.uid = RandomId(), .id = std::string(id)}});
  return animals[entry->second];
}

SpeedLimit Draft::LimitOf(const AnimalDraft& animal) const {
  return SpeedLimitFor(animal.record.taxon, study.max_speed_kmh);
}

bool Draft::HasNewRules(const AnimalDraft& animal) const {
  if (!animal.stored) return true;
  return animal.stored->deployments != animal.record.deployments ||
         SpeedLimitFor(animal.stored->taxon, stored_study->max_speed_kmh).kmh !=
             LimitOf(animal).kmh;
}

StudyRecord NewStudy(std::string_view name) {
  return {.id = RandomId(),
          .name = std::string(name),
          .create_time_ms = absl::ToUnixMillis(absl::Now())};
}

}  // namespace misa::ingestion
