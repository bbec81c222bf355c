#include "services/ingestion/messages.h"

#include "services/ingestion/handling.h"

namespace misa::ingestion {
namespace {

absl::StatusOr<TimeRange> ReadRequiredTimes(const auto& request) {
  if (request.has_start_time() && request.has_end_time()) return ReadTimes(request);
  return InvalidArgument("INVALID_TIME_RANGE", "Give both start_time and end_time.");
}

void SetCounts(const RowCounts& counts, auto& response) {
  response.set_stored_count(counts[static_cast<int>(Verdict::kUsable)]);
  for (int number = 0; number < kVerdictCount; ++number) {
    const auto verdict = static_cast<Verdict>(number);
    if (verdict == Verdict::kUsable || counts[number] == 0) continue;
    (*response.mutable_set_aside())[NameOf(verdict)] = counts[number];
  }
}

}  // namespace

ReadingOptions FromProto(const v1::ImportFilesRequest& request) {
  return {.time_zone = request.time_zone(),
          .date_order = request.date_order(),
          .crs = request.crs(),
          .encoding = request.encoding(),
          .animal = request.animal(),
          .columns = {request.columns().begin(), request.columns().end()},
          .swap_coordinates = request.swap_coordinates(),
          .skip_unreadable_rows = request.skip_unreadable_rows()};
}

absl::StatusOr<TrackQuery> FromProto(const v1::ReadTracksRequest& request) {
  ABSL_ASSIGN_OR_RETURN(const TimeRange times, ReadTimes(request));
  return TrackQuery{.animals = {request.animals().begin(), request.animals().end()},
                    .times = times,
                    .last_days = request.last_days(),
                    .slot_seconds = request.slot_seconds(),
                    .include_readings = request.include_readings(),
                    .animal_uids = {request.animal_uids().begin(), request.animal_uids().end()}};
}

absl::StatusOr<TimeRange> FromProto(const v1::HideFixesRequest& request) {
  return ReadRequiredTimes(request);
}

absl::StatusOr<TimeRange> FromProto(const v1::RestoreFixesRequest& request) {
  return ReadRequiredTimes(request);
}

absl::StatusOr<Trim> FromProto(const v1::TrimDeploymentRequest& request) {
  ABSL_ASSIGN_OR_RETURN(const TimeRange times, ReadTimes(request));
  Trim trim;
  if (request.has_start_time() || request.open_start()) trim.start_ms = times.start_ms;
  if (request.has_end_time() || request.open_end()) trim.end_ms = times.end_ms;
  return trim;
}

StudyUpdate FromProto(const v1::UpdateStudyRequest& request) {
  StudyUpdate update;
  if (request.has_new_name()) update.name = request.new_name();
  if (request.has_max_speed_kmh()) update.max_speed_kmh = request.max_speed_kmh();
  if (request.has_public_delay_days()) update.public_delay_days = request.public_delay_days();
  if (request.has_public_grid_degrees()) update.public_grid_degrees = request.public_grid_degrees();
  update.season_scales = request.season_scales();
  if (request.has_published()) update.published = request.published();
  if (request.has_citation()) update.citation = request.citation();
  if (request.has_license()) update.license = request.license();
  return update;
}

AnimalUpdate FromProto(const v1::UpdateAnimalRequest& request) {
  AnimalUpdate update;
  if (request.has_new_id()) update.id = request.new_id();
  if (request.has_taxon()) update.taxon = request.taxon();
  if (request.has_excluded_from_training()) {
    update.excluded_from_training = request.excluded_from_training();
  }
  return update;
}

v1::ImportFilesResponse DescribeReading(const Contents& contents) {
  v1::ImportFilesResponse response;
  response.set_skipped_row_count(contents.skipped_row_count);
  for (const TableReport& report : contents.tables) {
    v1::TableReading& table = *response.add_tables();
    table.set_file(report.file);
    table.set_table_count(report.table_count);
    table.set_layout(report.layout);
    for (const auto& [field, column] : report.columns) {
      v1::ColumnUse& use = *table.add_columns();
      use.set_field(field);
      use.set_column(column);
    }
    table.mutable_assumptions()->Add(report.assumptions.begin(), report.assumptions.end());
  }
  return response;
}

v1::ImportFilesResponse ToProto(const ImportReport& report) {
  v1::ImportFilesResponse response;
  response.set_row_count(report.row_count);
  SetCounts(report.counts, response);
  response.set_animal_count(report.animal_count);
  response.set_deployment_count(report.deployment_count);
  for (const SpeedLimit& limit : report.speed_limits) *response.add_speed_limits() = ToProto(limit);
  response.mutable_warnings()->Add(report.warnings.begin(), report.warnings.end());
  response.set_changed(report.changed);
  response.set_import_id(report.import_id);
  return response;
}

v1::AppendFixesResponse ToProto(const AppendReport& report) {
  v1::AppendFixesResponse response;
  SetCounts(report.counts, response);
  response.set_revision(report.revision);
  return response;
}

}  // namespace misa::ingestion
