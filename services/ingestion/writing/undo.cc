#include "services/ingestion/writing/undo.h"

#include <algorithm>
#include <functional>
#include <set>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

#include "services/ingestion/writing/placement.h"

namespace misa::ingestion {
namespace {

std::optional<ImportTrace> TraceOf(const Draft& draft, const AnimalDraft& animal) {
  const AnimalRecord& record = animal.record;
  // The record of nobody is stored only with its first row.
  if (record.is_nobody() && !animal.stored && animal.tally.changed.empty()) return std::nullopt;
  ImportTrace trace{.animal_uid = record.uid,
                    .times = draft.spool.TimesOf(animal.AllIds()),
                    .made_animal = !animal.stored};
  if (animal.staged) trace.prior_chunks = animal.staged->prior_chunks;
  if (record != animal.stored && !record.is_nobody()) {
    trace.times = TimeRange::All();
    trace.prior_record = animal.stored.value_or(AnimalRecord());
  }
  if (trace.times.empty()) return std::nullopt;
  return trace;
}

// What has happened to an animal's rows since the import.
struct Survey {
  absl::flat_hash_map<int64_t, Mark> user_marks;  // On the import's rows, by time.
  std::set<std::string> other_tags;               // Of the other rows that name the animal.
};

void RestoreRecord(const ImportTrace& trace, AnimalRecord prior, const Survey& survey,
                   AnimalRecord& record) {
  // An animal that live fixes keep in being is better off with its tracks' taxon than with none.
  const bool keeps_taxon = record.taxon_source == TaxonSource::kUser ||
                           (trace.made_animal && record.taxon_source == TaxonSource::kTracks);
  if (!keeps_taxon) {
    record.taxon = std::move(prior.taxon);
    record.taxon_source = prior.taxon_source;
  }
  record.attributes = std::move(prior.attributes);
  for (DeploymentRecord& present : std::exchange(record.deployments, prior.deployments)) {
    const auto restored = std::ranges::find(record.deployments, present.id, &DeploymentRecord::id);
    if (restored != record.deployments.end()) {
      restored->trimmed_start_ms = present.trimmed_start_ms;
      restored->trimmed_end_ms = present.trimmed_end_ms;
    } else if (!present.from_reference_data && survey.other_tags.contains(present.tag)) {
      record.deployments.push_back(std::move(present));
    }
  }
  for (const std::string& tag : survey.other_tags) record.EnsureDeployment(tag);
}

class Undoer {
 public:
  explicit Undoer(const CancelCheck& check) : check_(check) {}

  absl::Status Plan(Sql& sql, std::string_view import_id, Draft& draft) {
    ABSL_ASSIGN_OR_RETURN(report_.import, import_log::Get(sql, draft.study, import_id));
    const ImportRecord& import = report_.import;
    ABSL_RETURN_IF_ERROR(RequireNothingBuiltOn(sql, draft.study));
    ABSL_ASSIGN_OR_RETURN(effects_, import_log::LoadEffects(sql, draft.study, import.number));

    draft.undone_import_number = import.number;
    if (draft.study.max_speed_kmh == import.max_speed_kmh) {
      draft.study.max_speed_kmh = import.prior_max_speed_kmh;
    }
    for (const auto& [tag, prior] : effects_.prior_tags) {
      draft.tags[tag] = prior.value_or(Attributes());
    }
    ABSL_RETURN_IF_ERROR(PlanAnimals(sql, draft));
    return SpoolPriorRows(sql, draft);
  }

  absl::Status Finish(Sql& sql, const Draft& draft, bool changed) {
    Changes deletions;
    for (const ImportTrace& trace : effects_.traces) {
      if (!trace.made_animal) continue;
      ABSL_RETURN_IF_ERROR(
          DeleteIfEmpty(sql, draft.study, *animals_.at(trace.animal_uid), deletions));
    }
    for (const auto& [tag, prior] : effects_.prior_tags) {
      if (prior) continue;
      ABSL_RETURN_IF_ERROR(catalog::DeleteUndeployedTag(sql, draft.study, tag));
    }
    ABSL_RETURN_IF_ERROR(import_log::Delete(sql, draft.study, report_.import.number));
    if (!changed) {
      ABSL_RETURN_IF_ERROR(
          change_log::Add(sql, draft.study.id, Cause::kCorrection, {{"", {}}}).status());
    }
    if (deletions.empty()) return absl::OkStatus();
    std::ranges::sort(report_.deleted_animals);
    return change_log::Add(sql, draft.study.id, Cause::kDeletion, deletions).status();
  }

  UndoReport report() && { return std::move(report_); }

 private:
  absl::Status RequireNothingBuiltOn(Sql& sql, const StudyRecord& study) const {
    ABSL_ASSIGN_OR_RETURN(const std::vector<int64_t> later,
                          import_log::ListBuiltOn(sql, study, report_.import.number));
    if (later.empty()) return absl::OkStatus();
    return FailedPrecondition(
        "IMPORT_BUILT_ON",
        absl::StrCat("Later imports brought rows or reference data for the same animals. First "
                     "undo ",
                     later.size() == 1 ? "import " : "imports ", absl::StrJoin(later, ", "), "."));
  }

  absl::Status PlanAnimals(Sql& sql, Draft& draft) {
    TimeRange times;
    for (const ImportTrace& trace : effects_.traces) times.Include(trace.times);
    // Any animal may hold its rows by now, since those that name only a tag follow that tag.
    for (AnimalDraft& animal : draft.animals) {
      animals_[animal.record.uid] = &animal;
      ABSL_RETURN_IF_ERROR(SurveyRows(sql, draft, times, animal));
    }
    for (const ImportTrace& trace : effects_.traces) {
      if (!trace.prior_record) continue;
      RestoreRecord(trace, *trace.prior_record, surveys_[trace.animal_uid],
                    animals_.at(trace.animal_uid)->record);
    }
    return absl::OkStatus();
  }

  absl::Status SurveyRows(Sql& sql, const Draft& draft, TimeRange times, AnimalDraft& animal) {
    Survey& survey = surveys_[animal.record.uid];
    const auto visit = [&](absl::Span<Row> rows) -> absl::StatusOr<bool> {
      ABSL_RETURN_IF_ERROR(check_());
      for (const Row& row : rows) {
        if (draft.IsUndone(row)) {
          animal.revisit.Include(row.time_ms);
          if (row.user_mark != Mark::kNone) survey.user_marks[row.time_ms] = row.user_mark;
        } else if (!row.placed_by_tag) {
          survey.other_tags.insert(row.tag);
        }
      }
      return true;
    };
    return tracks::Scan(
        sql, animal.record.uid, times, Cells::kSkip, [](const ChunkInfo&) { return true; }, visit);
  }

  absl::Status SpoolPriorRows(Sql& sql, Draft& draft) {
    const Placement placement(draft);
    for (const ImportTrace& trace : effects_.traces) {
      const std::string_view holder = animals_.at(trace.animal_uid)->record.id;
      const auto& marks = surveys_[trace.animal_uid].user_marks;
      for (const std::string& chunk : trace.prior_chunks) {
        ABSL_RETURN_IF_ERROR(check_());
        ABSL_ASSIGN_OR_RETURN(std::vector<Row> rows, tracks::ReadChunk(sql, chunk, Cells::kRead));
        for (Row& row : rows) {
          if (const auto mark = marks.find(row.time_ms); mark != marks.end()) {
            row.user_mark = mark->second;
          }
          const AnimalDraft& owner =
              draft.FindOrAddAnimal(row.placed_by_tag ? placement.OwnerOf(row) : holder);
          ABSL_RETURN_IF_ERROR(draft.spool.Add(owner.record.id, Arrival::kNoFile, row));
        }
      }
    }
    return absl::OkStatus();
  }

  absl::Status DeleteIfEmpty(Sql& sql, const StudyRecord& study, const AnimalDraft& animal,
                             Changes& deletions) {
    if (animal.record.is_nobody()) return absl::OkStatus();
    ABSL_ASSIGN_OR_RETURN(const StoredAnimal stored,
                          catalog::GetAnimalByUid(sql, study, animal.record.uid));
    if (stored.totals.fix_count + stored.totals.set_aside_count > 0) return absl::OkStatus();
    deletions[animal.record.uid] = animal.tally.changed;
    report_.deleted_animals.push_back(animal.record.id);
    return catalog::DeleteAnimal(sql, stored.record);
  }

  const CancelCheck& check_;
  UndoReport report_;
  ImportEffects effects_;
  absl::flat_hash_map<std::string, AnimalDraft*> animals_;  // By uid.
  absl::flat_hash_map<std::string, Survey> surveys_;        // By uid.
};

}  // namespace

absl::Status RememberImport(Sql& sql, const Draft& draft, ImportRecord import) {
  import.number = draft.import_number;
  import.max_speed_kmh = draft.study.max_speed_kmh;
  import.prior_max_speed_kmh = draft.stored_study ? draft.stored_study->max_speed_kmh : 0;
  ImportEffects effects;
  for (const AnimalDraft& animal : draft.animals) {
    if (std::optional<ImportTrace> trace = TraceOf(draft, animal)) {
      effects.traces.push_back(*std::move(trace));
    }
  }
  for (const auto& [tag, attributes] : draft.tags) {
    const auto stored = draft.stored_tags.find(tag);
    if (stored == draft.stored_tags.end()) {
      effects.prior_tags[tag] = std::nullopt;
    } else if (stored->second != attributes) {
      effects.prior_tags[tag] = stored->second;
    }
  }
  return import_log::Add(sql, draft.study, import, effects);
}

absl::StatusOr<UndoReport> UndoImport(Editor& editor, std::string_view study,
                                      std::string_view import_id, const CancelCheck& check) {
  Undoer undoer(check);
  const auto plan = [&](Draft& draft) {
    return editor.database().Read([&](Sql& sql) { return undoer.Plan(sql, import_id, draft); });
  };
  const auto finish = std::bind_front(&Undoer::Finish, &undoer);
  ABSL_RETURN_IF_ERROR(
      editor.Edit(study, Cause::kCorrection, check, plan, {.then = finish}).status());
  return std::move(undoer).report();
}

}  // namespace misa::ingestion
