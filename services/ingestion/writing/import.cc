#include "services/ingestion/writing/import.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "absl/strings/str_cat.h"

#include "services/ingestion/reading/readings.h"
#include "services/ingestion/rows/cells.h"
#include "services/ingestion/rows/text.h"
#include "services/ingestion/writing/reference_data.h"
#include "services/ingestion/writing/warnings.h"

namespace misa::ingestion {
namespace {

// The tallies leave out the rows that changed nothing.
void CountRestAsDuplicates(int64_t row_count, RowCounts& counts) {
  counts[static_cast<int>(Verdict::kDuplicate)] +=
      row_count - std::reduce(counts.begin(), counts.end());
}

absl::Status AddTracks(Contents& contents, Draft& draft) {
  for (const std::string& name : contents.columns) {
    ABSL_ASSIGN_OR_RETURN(draft.column_numbers.emplace_back(),
                          NumberColumn(name, draft.study.columns));
  }
  draft.file_columns = std::move(contents.file_columns);
  for (std::vector<int>& columns : draft.file_columns) {
    for (int& column : columns) column = draft.column_numbers[column];
  }
  for (const auto& [id, tracked] : contents.animals) {
    AnimalDraft& animal = draft.FindOrAddAnimal(id);
    animal.has_arrivals = true;
    if (!tracked.taxon.empty() && !id.empty()) {
      animal.record.SetTaxon(tracked.taxon, TaxonSource::kTracks);
    }
    for (const std::string& tag : tracked.tags) {
      if (tag.empty()) continue;
      draft.tags.try_emplace(tag);
      animal.record.EnsureDeployment(tag);
    }
    animal.record.EnsureDeployment("");
  }
  draft.spool = std::move(contents.spool);
  return absl::OkStatus();
}

}  // namespace

absl::Status CheckImportOptions(const ImportOptions& options) {
  ABSL_RETURN_IF_ERROR(CheckName(options.study, "The study's name"));
  return CheckStudySpeedLimit(options.max_speed_kmh);
}

absl::StatusOr<ImportReport> Import(Editor& editor, const ImportOptions& options, Contents contents,
                                    const CancelCheck& check) {
  ABSL_RETURN_IF_ERROR(CheckImportOptions(options));
  ImportReport report{.row_count = contents.row_count, .warnings = std::move(contents.warnings)};
  const auto plan = [&](Draft& draft) {
    if (!draft.stored_study) draft.study.simulated = options.simulated;
    if (options.max_speed_kmh > 0) draft.study.max_speed_kmh = options.max_speed_kmh;
    report.deployment_count = ApplyReferenceData(contents.reference_rows, draft);
    return AddTracks(contents, draft);
  };
  ABSL_ASSIGN_OR_RETURN(
      const Editor::Edited edited,
      editor.Edit(options.study, options.live ? Cause::kLive : Cause::kImport, check, plan));

  report.study_id = edited.draft.study.id;
  report.changed = edited.changed;
  for (const AnimalDraft& animal : edited.draft.animals) {
    std::ranges::transform(report.counts, animal.tally.arrivals, report.counts.begin(),
                           std::plus());
    if (!animal.has_arrivals || animal.record.is_nobody()) continue;
    ++report.animal_count;
    report.speed_limits.insert(edited.draft.LimitOf(animal));
  }
  CountRestAsDuplicates(report.row_count, report.counts);
  AddWarnings(edited.draft, report.warnings);
  return report;
}

absl::StatusOr<AppendReport> Append(Editor& editor, const AppendOptions& options,
                                    absl::Span<const Fix> fixes,
                                    absl::Span<const TagReadings> readings) {
  ABSL_RETURN_IF_ERROR(CheckName(options.animal, "The animal's id"));
  if (!options.tag.empty()) {
    ABSL_RETURN_IF_ERROR(CheckName(options.tag, "The tag's id"));
  }
  if (fixes.empty()) return InvalidArgument("NO_ROWS", "Send at least one fix.");
  if (fixes.size() > kMaxLiveFixCount) {
    return InvalidArgument("TOO_MANY_FIXES",
                           absl::StrCat("One call takes at most ", kMaxLiveFixCount,
                                        " fixes. Send them in parts, or import a file."));
  }
  LiveFixes live{.animal = options.animal, .tag = options.tag};
  const int64_t latest_ms = absl::ToUnixMillis(options.now) + kClockToleranceMs;
  for (const Fix& fix : fixes) {
    const int64_t time_ms = absl::ToUnixMillis(fix.time);
    live.rows.push_back({.time_ms = time_ms,
                         .place = fix.place,
                         .error_m = fix.error_m,
                         .future_dated = time_ms > latest_ms,
                         .tag = options.tag});
  }
  for (size_t i = 0; i < readings.size(); ++i) {
    live.rows[i].cells = WriteReadings(readings[i], fixes[i].error_m, live.columns);
  }
  std::ranges::stable_sort(live.rows, {}, &Row::time_ms);
  ABSL_ASSIGN_OR_RETURN(const Editor::Appended appended,
                        editor.Append(options.study, std::move(live)));
  AppendReport report{.counts = appended.tally.arrivals, .revision = appended.revision};
  CountRestAsDuplicates(std::ssize(fixes), report.counts);
  return report;
}

}  // namespace misa::ingestion
