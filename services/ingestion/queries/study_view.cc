#include "services/ingestion/queries/study_view.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "absl/strings/str_cat.h"
#include "google/protobuf/util/time_util.h"

#include "common/rpc/study_seasons.h"
#include "services/ingestion/reading/readings.h"

namespace misa::ingestion {
namespace {

constexpr int64_t kReadingLifeMs = 3'600'000;

double RoundToGrid(double degrees, double grid_degrees, double limit) {
  // Dividing by 10 gives 0.3 where multiplying by 0.1 would give 0.30000000000000004.
  const double cells_per_degree = 1 / grid_degrees;
  return std::clamp(std::round(degrees * cells_per_degree) / cells_per_degree, -limit, limit) + 0.0;
}

}  // namespace

StudyView::StudyView(Sql& sql, StudyRecord study, const View& view, absl::Time now)
    : sql_(sql), study_(std::move(study)), is_public_(view.is_public), times_(TimeRange::All()) {
  absl::Time end = view.as_of;
  if (is_public_) end = std::min(end, now - absl::Hours(24) * study_.public_delay_days);
  times_.end_ms = absl::ToUnixMillis(end);  // The infinite future gives kOpenEnd.
}

absl::StatusOr<v1::Study> StudyView::DescribeStudy() const {
  v1::Study study;
  study.set_id(study_.id);
  study.set_name(study_.name);
  study.set_revision(study_.revision);
  study.set_simulated(study_.simulated);
  *study.mutable_create_time() = ToTimestamp(study_.create_time_ms);
  study.set_max_speed_kmh(study_.max_speed_kmh);
  study.set_public_delay_days(study_.public_delay_days);
  study.set_public_grid_degrees(study_.public_grid_degrees);
  *study.mutable_season_scales() = rpc::ToProto(study_.season_scales);
  study.set_area_revision(study_.area_revision);

  ABSL_ASSIGN_OR_RETURN(const StudySummary summary,
                        catalog::Summarize(sql_, study_, times_.end_ms));
  study.set_animal_count(summary.animal_count);
  study.mutable_taxa()->Add(summary.taxa.begin(), summary.taxa.end());
  int64_t fix_count = summary.fix_count;
  for (const std::string& uid : summary.uncounted_animal_uids) {
    ABSL_ASSIGN_OR_RETURN(const Totals totals, tracks::TotalsUntil(sql_, uid, times_.end_ms));
    fix_count += totals.fix_count;
  }
  study.set_fix_count(fix_count);
  return study;
}

absl::StatusOr<v1::Animal> StudyView::DescribeAnimal(const StoredAnimal& animal) const {
  const AnimalRecord& record = animal.record;
  Totals totals = animal.totals;
  if (times_ != TimeRange::All()) {
    ABSL_ASSIGN_OR_RETURN(totals, tracks::TotalsUntil(sql_, record.uid, times_.end_ms));
  }
  v1::Animal proto;
  proto.set_id(record.id);
  proto.set_uid(record.uid);
  proto.set_taxon(record.taxon);
  proto.set_excluded_from_training(record.excluded_from_training);
  proto.set_fix_count(totals.fix_count);
  if (totals.fix_count > 0) {
    *proto.mutable_first_fix_time() = ToTimestamp(totals.fix_times.start_ms);
    *proto.mutable_last_fix_time() = ToTimestamp(totals.fix_times.end_ms);
  }
  *proto.mutable_speed_limit() = ToProto(SpeedLimitFor(record.taxon, study_.max_speed_kmh));
  if (is_public_) return proto;
  proto.set_set_aside_count(totals.set_aside_count);
  proto.mutable_attributes()->insert(record.attributes.begin(), record.attributes.end());
  return proto;
}

v1::Tag StudyView::DescribeTag(const std::string& id, const Attributes& attributes) const {
  v1::Tag tag;
  tag.set_id(id);
  if (!is_public_) tag.mutable_attributes()->insert(attributes.begin(), attributes.end());
  return tag;
}

v1::Deployment StudyView::DescribeDeployment(const StoredDeployment& deployment) const {
  const DeploymentRecord& record = deployment.record;
  v1::Deployment proto;
  proto.set_id(record.id);
  proto.set_animal(deployment.animal_id);
  proto.set_tag(record.tag);
  // A recent bound would tell the public of a recent capture or death.
  const auto shows = [&](int64_t bound_ms) {
    return bound_ms != TimeRange::kOpenStart && bound_ms != TimeRange::kOpenEnd &&
           (!is_public_ || times_.Contains(bound_ms));
  };
  const TimeRange period = record.period();
  if (shows(period.start_ms)) *proto.mutable_start_time() = ToTimestamp(period.start_ms);
  if (shows(period.end_ms)) *proto.mutable_end_time() = ToTimestamp(period.end_ms);
  if (!is_public_) {
    proto.mutable_attributes()->insert(record.attributes.begin(), record.attributes.end());
  }
  return proto;
}

absl::StatusOr<std::vector<StoredAnimal>> StudyView::SelectAnimals(
    std::vector<std::string> ids) const {
  if (ids.empty()) return catalog::ListAnimals(sql_, study_, {});
  std::ranges::sort(ids);
  ids.erase(std::ranges::unique(ids).begin(), ids.end());
  std::vector<StoredAnimal> animals;
  for (const std::string& id : ids) {
    ABSL_ASSIGN_OR_RETURN(animals.emplace_back(), catalog::GetAnimal(sql_, study_, id));
  }
  return animals;
}

absl::StatusOr<std::vector<StoredAnimal>> StudyView::SelectAnimalsFrom(
    std::string_view only, std::string_view first) const {
  ABSL_ASSIGN_OR_RETURN(std::vector<StoredAnimal> animals,
                        only.empty() ? SelectAnimals({}) : SelectAnimals({std::string(only)}));
  std::erase_if(animals, [&](const StoredAnimal& animal) { return animal.record.id < first; });
  return animals;
}

absl::StatusOr<TimeRange> StudyView::FixTimesUntil(const StoredAnimal& animal,
                                                   int64_t end_ms) const {
  end_ms = std::min(end_ms, times_.end_ms);
  if (animal.totals.fix_times.end_ms <= end_ms) return animal.totals.fix_times;
  ABSL_ASSIGN_OR_RETURN(const Totals totals, tracks::TotalsUntil(sql_, animal.record.uid, end_ms));
  return totals.fix_times;
}

absl::Status StudyView::ScanFixes(const StoredAnimal& animal, TimeRange range, Cells cells,
                                  absl::FunctionRef<absl::Status(const Row&)> visit) const {
  return tracks::Scan(
      sql_, animal.record.uid, range.Intersect(times_), is_public_ ? Cells::kSkip : cells,
      [](const ChunkInfo& chunk) { return chunk.totals.fix_count > 0; },
      [&](absl::Span<Row> rows) -> absl::StatusOr<bool> {
        for (const Row& row : rows) {
          if (row.is_usable()) {
            ABSL_RETURN_IF_ERROR(is_public_ ? visit(Coarsen(row)) : visit(row));
          }
        }
        return true;
      });
}

absl::Status StudyView::ScanReadings(
    const StoredAnimal& animal, TimeRange range,
    absl::FunctionRef<absl::Status(const Row&, const TagReadings&)> visit) const {
  const ReadingColumns columns(study_.columns);
  if (is_public_ || columns.empty()) {
    return ScanFixes(animal, range, Cells::kSkip, [&](const Row& row) { return visit(row, {}); });
  }
  range = range.Intersect(times_);
  const int64_t start_ms =
      std::max(range.start_ms, TimeRange::kOpenStart + kReadingLifeMs) - kReadingLifeMs;
  std::vector<Row> unplaced;  // Since the last fix.
  const auto take = [&](const Row& row) {
    if (row.verdict == Verdict::kNoPosition) unplaced.push_back(row);
    if (!row.is_usable()) return absl::OkStatus();
    TagReadings readings;
    for (const Row& other : unplaced) {
      if (other.time_ms >= row.time_ms - kReadingLifeMs) columns.Read(other.cells, readings);
    }
    unplaced.clear();
    columns.Read(row.cells, readings);
    return range.Contains(row.time_ms) ? visit(row, readings) : absl::OkStatus();
  };
  return tracks::Scan(
      sql_, animal.record.uid, {start_ms, range.end_ms}, Cells::kRead,
      [](const ChunkInfo&) { return true; },
      [&](absl::Span<Row> rows) -> absl::StatusOr<bool> {
        for (const Row& row : rows) ABSL_RETURN_IF_ERROR(take(row));
        return true;
      });
}

absl::Status StudyView::ScanJumps(const StoredAnimal& animal, TimeRange range,
                                  absl::FunctionRef<absl::Status(int64_t)> visit) const {
  if (is_public_) return absl::OkStatus();
  return tracks::Scan(
      sql_, animal.record.uid, range.Intersect(times_), Cells::kSkip,
      [](const ChunkInfo& chunk) { return chunk.jump_count > 0; },
      [&](absl::Span<Row> rows) -> absl::StatusOr<bool> {
        for (const Row& row : rows) {
          if (row.verdict != Verdict::kImpossibleJump) continue;
          ABSL_RETURN_IF_ERROR(visit(row.time_ms));
        }
        return true;
      });
}

absl::StatusOr<std::vector<Fix>> StudyView::ReadFixes(const StoredAnimal& animal,
                                                      TimeRange range) const {
  std::vector<Fix> fixes;
  ABSL_RETURN_IF_ERROR(ScanFixes(animal, range, Cells::kSkip, [&](const Row& row) {
    fixes.push_back({absl::FromUnixMillis(row.time_ms), row.place, row.error_m});
    return absl::OkStatus();
  }));
  return fixes;
}

Row StudyView::Coarsen(const Row& row) const {
  return {.time_ms = row.time_ms,
          .place = {RoundToGrid(row.place.latitude, study_.public_grid_degrees, 90),
                    RoundToGrid(row.place.longitude, study_.public_grid_degrees, 180)}};
}

absl::Status RequirePreciseView(bool is_public, std::string_view what) {
  if (!is_public) return absl::OkStatus();
  return Error(absl::StatusCode::kPermissionDenied, "PRECISE_VIEW_REQUIRED",
               absl::StrCat(what, " cannot be read in the public view. Ask in the precise view."));
}

google::protobuf::Timestamp ToTimestamp(int64_t time_ms) {
  return google::protobuf::util::TimeUtil::MillisecondsToTimestamp(time_ms);
}

v1::SpeedLimit ToProto(const SpeedLimit& limit) {
  v1::SpeedLimit proto;
  proto.set_speed_kmh(limit.kmh);
  proto.set_source(limit.source);
  return proto;
}

}  // namespace misa::ingestion
