#include "services/ingestion/writing/editor.h"

#include <algorithm>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/cleanup/cleanup.h"
#include "absl/log/absl_log.h"
#include "absl/memory/memory.h"

#include "services/ingestion/rows/text.h"

namespace misa::ingestion {

Editor::Editor(storage::Database& database, std::filesystem::path spool_directory)
    : database_(database), spool_directory_(std::move(spool_directory)) {}

absl::StatusOr<std::unique_ptr<Editor>> Editor::Create(storage::Database& database,
                                                       std::filesystem::path spool_directory) {
  auto editor = absl::WrapUnique(new Editor(database, std::move(spool_directory)));
  const absl::MutexLock lock(editor->edit_mutex_);
  editor->SweepLooseBlobs();
  return editor;
}

absl::StatusOr<Editor::Edited> Editor::Edit(std::string_view study, Cause cause,
                                            const CancelCheck& check,
                                            absl::FunctionRef<absl::Status(Draft&)> plan,
                                            const Ending& ending) {
  ABSL_RETURN_IF_ERROR(CheckName(study, "The study's name"));
  const absl::MutexLock edit_lock(edit_mutex_);
  const auto set_journal = [this](std::optional<Journal> journal) {
    const absl::MutexLock lock(commit_mutex_);
    journal_ = std::move(journal);
  };
  set_journal(Journal());
  const absl::Cleanup tidy = [&]() ABSL_NO_THREAD_SAFETY_ANALYSIS {
    set_journal(std::nullopt);
    SweepLooseBlobs();
  };

  ABSL_ASSIGN_OR_RETURN(Draft draft, database_.Read([&](Sql& sql) {
    return Draft::Load(sql, study, spool_directory_);
  }));
  if (!draft.stored_study && cause == Cause::kCorrection) return catalog::StudyNotFound(study);
  ABSL_RETURN_IF_ERROR(plan(draft));
  ABSL_RETURN_IF_ERROR(StageRows(database_, check, draft));
  ABSL_RETURN_IF_ERROR(check());

  const absl::MutexLock commit_lock(commit_mutex_);
  const Journal& journal = *journal_;
  const absl::Status rolled_back = absl::AbortedError("This is a dry run.");
  bool changed = false;
  const absl::StatusOr<int64_t> revision =
      database_.Write([&](Sql& sql) -> absl::StatusOr<int64_t> {
        ABSL_ASSIGN_OR_RETURN(const Changes changes, CommitDraft(sql, journal, draft));
        changed = !changes.empty();
        if (changed) {
          ABSL_RETURN_IF_ERROR(change_log::Add(sql, draft.study.id, cause, changes).status());
        }
        if (ending.then) {
          ABSL_RETURN_IF_ERROR(ending.then(sql, draft, changed));
        }
        return ending.roll_back ? rolled_back : change_log::LatestRevision(sql);
      });
  if (revision.status() != rolled_back) {
    ABSL_RETURN_IF_ERROR(revision.status());
    Announce(*revision);
  }
  return Edited{.draft = std::move(draft), .changed = changed};
}

absl::StatusOr<Editor::Appended> Editor::Append(std::string_view study, LiveFixes fixes) {
  ABSL_RETURN_IF_ERROR(CheckName(study, "The study's name"));
  LiveOutcome outcome;
  const auto append = [&](Sql& sql) -> absl::StatusOr<int64_t> {
    Changes changes;
    ABSL_ASSIGN_OR_RETURN(std::optional<StudyRecord> record, catalog::FindStudy(sql, study));
    if (!record) {
      ABSL_RETURN_IF_ERROR(catalog::SaveStudy(sql, record.emplace(NewStudy(study))));
      changes[""];
    }
    ABSL_RETURN_IF_ERROR(AdoptColumns(sql, *record, fixes));
    ABSL_ASSIGN_OR_RETURN(outcome, AddLiveFixes(sql, *record, fixes));
    if (!outcome.changed()) return record->revision;
    changes[outcome.animal_uid] = outcome.tally.changed;
    return change_log::Add(sql, record->id, Cause::kLive, changes);
  };

  absl::ReleasableMutexLock lock(commit_mutex_);
  ABSL_RETURN_IF_ERROR(AwaitColumns(study, fixes.columns));
  ABSL_ASSIGN_OR_RETURN(const int64_t revision, database_.Write(append));
  if (journal_ && outcome.changed()) (*journal_)[outcome.animal_uid].push_back(std::move(fixes));
  lock.Release();

  Announce(revision);
  if (outcome.replaced_chunks && edit_mutex_.try_lock()) {  // A running edit sweeps at its end.
    SweepLooseBlobs();
    edit_mutex_.unlock();
  }
  return Appended{.tally = outcome.tally, .revision = revision};
}

absl::Status Editor::Annotate(std::string_view study, const Annotation& write) {
  ABSL_ASSIGN_OR_RETURN(
      const int64_t revision, database_.Write([&](Sql& sql) -> absl::StatusOr<int64_t> {
        ABSL_ASSIGN_OR_RETURN(const StudyRecord record, catalog::GetStudy(sql, study));
        ABSL_ASSIGN_OR_RETURN(const int64_t latest, change_log::LatestRevision(sql));
        ABSL_ASSIGN_OR_RETURN(const Changes changes, write(sql, record, latest + 1));
        return changes.empty() ? 0 : change_log::Add(sql, record.id, Cause::kCorrection, changes);
      }));
  Announce(revision);
  return absl::OkStatus();
}

absl::Status Editor::DeleteStudy(std::string_view study) {
  return Delete([&](Sql& sql) -> absl::StatusOr<int64_t> {
    ABSL_ASSIGN_OR_RETURN(const StudyRecord record, catalog::GetStudy(sql, study));
    ABSL_RETURN_IF_ERROR(catalog::DeleteStudy(sql, record));
    return change_log::Add(sql, record.id, Cause::kDeletion, {{"", {}}});
  });
}

absl::Status Editor::DeleteAnimal(std::string_view study, std::string_view animal) {
  return Delete([&](Sql& sql) -> absl::StatusOr<int64_t> {
    ABSL_ASSIGN_OR_RETURN(const StudyRecord record, catalog::GetStudy(sql, study));
    ABSL_ASSIGN_OR_RETURN(const StoredAnimal stored, catalog::GetAnimal(sql, record, animal));
    ABSL_RETURN_IF_ERROR(catalog::DeleteAnimal(sql, stored.record));
    return change_log::Add(sql, record.id, Cause::kDeletion,
                           {{stored.record.uid, stored.totals.fix_times}});
  });
}

void Editor::WaitForWrite(int64_t revision, absl::Duration timeout, const std::stop_token& stop) {
  std::unique_lock lock(announce_mutex_);
  announced_.wait_for(lock, stop, absl::ToChronoMilliseconds(timeout),
                      [&] { return announced_revision_ > revision; });
}

absl::Status Editor::AwaitColumns(std::string_view study, const std::vector<std::string>& columns) {
  if (!journal_ || columns.empty()) return absl::OkStatus();
  ABSL_ASSIGN_OR_RETURN(const std::optional<StudyRecord> record,
                        database_.Read([&](Sql& sql) { return catalog::FindStudy(sql, study); }));
  const auto is_known = [&](const std::string& name) {
    return record && absl::c_linear_search(record->columns, name);
  };
  if (std::ranges::all_of(columns, is_known)) return absl::OkStatus();
  const auto no_edit = [this]() ABSL_SHARED_LOCKS_REQUIRED(commit_mutex_) { return !journal_; };
  commit_mutex_.Await(absl::Condition(&no_edit));
  return absl::OkStatus();
}

absl::Status Editor::Delete(absl::FunctionRef<absl::StatusOr<int64_t>(Sql&)> body) {
  const absl::MutexLock lock(edit_mutex_);
  ABSL_ASSIGN_OR_RETURN(const int64_t revision, database_.Write(body));
  Announce(revision);
  SweepLooseBlobs();
  return absl::OkStatus();
}

void Editor::Announce(int64_t revision) {
  const std::scoped_lock lock(announce_mutex_);
  announced_revision_ = std::max(announced_revision_, revision);
  announced_.notify_all();
}

void Editor::SweepLooseBlobs() {
  absl::StatusOr<bool> more = true;
  while (more.ok() && *more) more = database_.Stage(tracks::DeleteLooseBlobs);
  ABSL_LOG_IF(WARNING, !more.ok()) << "Cannot delete unused chunks: " << more.status();
}

}  // namespace misa::ingestion
