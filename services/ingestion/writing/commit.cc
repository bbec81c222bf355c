#include "services/ingestion/writing/commit.h"

#include "absl/strings/str_cat.h"

#include "services/ingestion/rows/text.h"
#include "services/ingestion/storage/journal.h"
#include "services/ingestion/writing/live.h"

namespace misa::ingestion {
namespace {

absl::Status NameTaken(std::string_view reason, std::string_view what, std::string_view name) {
  return Error(
      absl::StatusCode::kAlreadyExists, reason,
      absl::StrCat("There is already ", what, " ", Quoted(name), ". Choose another name."));
}

absl::Status CommitStudy(Sql& sql, Draft& draft, Changes& changes) {
  StudyRecord& study = draft.study;
  if (study == draft.stored_study) return absl::OkStatus();
  ABSL_ASSIGN_OR_RETURN(const std::optional<StudyRecord> namesake,
                        catalog::FindStudy(sql, study.name));
  if (namesake && !draft.stored_study) study.id = namesake->id;
  if (namesake && namesake->id != study.id) return NameTaken("STUDY_EXISTS", "a study", study.name);
  changes[""];
  return catalog::SaveStudy(sql, study);
}

absl::Status CommitRecord(Sql& sql, const StudyRecord& study, AnimalDraft& animal) {
  AnimalRecord& record = animal.record;
  ABSL_ASSIGN_OR_RETURN(const std::optional<StoredAnimal> namesake,
                        catalog::FindAnimal(sql, study, record.id));
  if (namesake && !animal.stored) record.uid = namesake->record.uid;
  if (namesake && namesake->record.uid != record.uid) {
    return NameTaken("ANIMAL_EXISTS", "an animal", record.id);
  }
  return catalog::SaveAnimal(sql, study, record);
}

absl::Status CommitAnimal(Sql& sql, const Journal& journal, const Draft& draft, AnimalDraft& animal,
                          Changes& changes) {
  const AnimalRecord& record = animal.record;
  TimeRange changed_times = animal.tally.changed;
  const bool record_changed = record != animal.stored;
  if (changed_times.empty()) {
    if (record.is_nobody() || (!record_changed && !draft.HasNewRules(animal))) {
      return absl::OkStatus();
    }
  }
  if (record_changed) {
    ABSL_RETURN_IF_ERROR(CommitRecord(sql, draft.study, animal));
  }

  const auto live = journal.find(record.uid);
  if (animal.staged) {
    if (live != journal.end()) {
      ABSL_ASSIGN_OR_RETURN(const Slice current,
                            tracks::LoadSlice(sql, record.uid, TimeRange::All()));
      ABSL_RETURN_IF_ERROR(tracks::Replace(sql, record.uid, current, animal.staged->whole_track));
    }
    ABSL_RETURN_IF_ERROR(
        tracks::Replace(sql, record.uid, animal.staged->before, animal.staged->after));
  }
  if (live != journal.end()) {
    for (const JournalEntry& entry : live->second) {
      const LiveFixes fixes{.animal = record.id, .tag = entry.tag, .rows = entry.rows};
      ABSL_ASSIGN_OR_RETURN(const LiveOutcome outcome, AddLiveFixes(sql, draft.study, fixes));
      changed_times.Include(outcome.tally.changed);
    }
  }
  if (record.is_nobody()) {
    changes[""];  // No fix is affected.
  } else {
    changes[record.uid] = changed_times;
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Changes> CommitDraft(Sql& sql, Draft& draft) {
  Changes changes;
  ABSL_RETURN_IF_ERROR(CommitStudy(sql, draft, changes));
  for (const auto& [id, attributes] : draft.tags) {
    const auto stored = draft.stored_tags.find(id);
    if (stored != draft.stored_tags.end() && stored->second == attributes) continue;
    ABSL_RETURN_IF_ERROR(catalog::SaveTag(sql, draft.study, id, attributes));
    changes[""];
  }
  ABSL_ASSIGN_OR_RETURN(const Journal live_fixes, journal::Read(sql));
  for (AnimalDraft& animal : draft.animals) {
    ABSL_RETURN_IF_ERROR(CommitAnimal(sql, live_fixes, draft, animal, changes));
  }
  return changes;
}

}  // namespace misa::ingestion
