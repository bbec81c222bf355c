#include "services/ingestion/exporting/fix_selection.h"

#include <cmath>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

#include "services/ingestion/queries/seasons.h"
#include "services/ingestion/rows/text.h"

namespace misa::ingestion {
namespace {

// A scan may send nothing for a long time, and so not learn that its caller has gone.
constexpr int kFixesBetweenChecks = 10'000;

absl::StatusOr<SeasonKind> ReadSeasonKind(std::string_view name) {
  std::vector<std::string_view> names;
  for (int number = v1::Season::KIND_RESIDENCE; number <= v1::Season::Kind_MAX; ++number) {
    const auto kind = static_cast<SeasonKind>(number);
    if (names.emplace_back(NameOf(kind)) == name) return kind;
  }
  return InvalidArgument("INVALID_SEASON",
                         absl::StrCat("There is no kind of season ", Quoted(name),
                                      ". Give one of: ", absl::StrJoin(names, ", "), "."));
}

// In order, and with no moment in two of them.
absl::StatusOr<std::vector<TimeRange>> SelectPeriods(const StudyView& study,
                                                     const StoredAnimal& animal,
                                                     const FixSelection& selection) {
  if (!selection.season) return std::vector{selection.times};
  ABSL_ASSIGN_OR_RETURN(const std::vector<Season> seasons, SeasonsInView(study, animal));
  std::vector<TimeRange> periods;
  TimeRange remaining = selection.times;
  for (const Season& season : seasons) {
    const TimeRange period =
        remaining.Intersect({absl::ToUnixMillis(season.start), absl::ToUnixMillis(season.end)});
    if (season.kind != *selection.season || period.empty()) continue;
    periods.push_back(period);
    remaining.start_ms = period.end_ms + 1;
  }
  return periods;
}

absl::Status ScanPeriod(const StudyView& study, const StoredAnimal& animal, TimeRange period,
                        const FixSelection& selection, Cells cells, const CancelCheck& check,
                        Resampler::Keep keep) {
  std::optional<Resampler> resampler;
  if (selection.rate) resampler.emplace(*selection.rate, keep);
  int64_t scanned_count = 0;
  bool is_first = true;
  ABSL_RETURN_IF_ERROR(study.ScanFixes(animal, period, cells, [&](const Row& fix) -> absl::Status {
    if (scanned_count++ % kFixesBetweenChecks == 0) {
      ABSL_RETURN_IF_ERROR(check());
    }
    if (selection.max_error_m > 0 && fix.error_m > static_cast<float>(selection.max_error_m)) {
      return absl::OkStatus();
    }
    return resampler ? resampler->Add(fix) : keep(fix, std::exchange(is_first, false));
  }));
  return resampler ? resampler->Flush() : absl::OkStatus();
}

}  // namespace

absl::StatusOr<FixSelection> FixSelection::Read(const v1::ExportFixesRequest& request,
                                                TimeRange times) {
  if (times.empty()) return EndsBeforeStart();
  if (!std::isfinite(request.max_error_m()) || request.max_error_m() < 0) {
    return InvalidArgument("INVALID_MAX_ERROR", "Give the largest error as metres above 0.");
  }
  FixSelection selection{.animals = {request.animals().begin(), request.animals().end()},
                         .times = times,
                         .max_error_m = request.max_error_m()};
  if (!request.season().empty()) {
    ABSL_ASSIGN_OR_RETURN(selection.season, ReadSeasonKind(request.season()));
  }
  std::optional<int> tolerance_seconds;
  if (request.has_tolerance_seconds()) tolerance_seconds = request.tolerance_seconds();
  if (request.interval_seconds() != 0 || tolerance_seconds) {
    ABSL_ASSIGN_OR_RETURN(selection.rate,
                          SamplingRate::Create(request.interval_seconds(), tolerance_seconds));
  }
  return selection;
}

absl::Status ScanSelection(const StudyView& study, const FixSelection& selection, Cells cells,
                           const CancelCheck& check, VisitFix visit) {
  ABSL_ASSIGN_OR_RETURN(const std::vector<StoredAnimal> animals,
                        study.SelectAnimals(selection.animals));
  int64_t burst = 0;
  for (const StoredAnimal& animal : animals) {
    const auto keep = [&](const Row& fix, bool starts_burst) {
      if (starts_burst) ++burst;
      return visit(animal.record, fix, burst);
    };
    ABSL_ASSIGN_OR_RETURN(const auto periods, SelectPeriods(study, animal, selection));
    for (const TimeRange period : periods) {
      ABSL_RETURN_IF_ERROR(ScanPeriod(study, animal, period, selection, cells, check, keep));
    }
  }
  return absl::OkStatus();
}

}  // namespace misa::ingestion
