// Conversions between the API's messages and the plain types of the logic.

#ifndef MISA_SERVICES_INGESTION_MESSAGES_H_
#define MISA_SERVICES_INGESTION_MESSAGES_H_

#include "common/base/status.h"
#include "misa/v1/ingestion.pb.h"
#include "services/ingestion/queries/fixes.h"
#include "services/ingestion/reading/reading_options.h"
#include "services/ingestion/writing/corrections.h"
#include "services/ingestion/writing/import.h"

namespace misa::ingestion {

ReadingOptions FromProto(const v1::ImportFilesRequest& request);
absl::StatusOr<TrackQuery> FromProto(const v1::ReadTracksRequest& request);
absl::StatusOr<TimeRange> FromProto(const v1::HideFixesRequest& request);
absl::StatusOr<TimeRange> FromProto(const v1::RestoreFixesRequest& request);
absl::StatusOr<Trim> FromProto(const v1::TrimDeploymentRequest& request);
StudyUpdate FromProto(const v1::UpdateStudyRequest& request);
AnimalUpdate FromProto(const v1::UpdateAnimalRequest& request);

// Sets only `tables` and `skipped_row_count`.
v1::ImportFilesResponse DescribeReading(const Contents& contents);
// Leaves those and `study` unset.
v1::ImportFilesResponse ToProto(const ImportReport& report);
v1::AppendFixesResponse ToProto(const AppendReport& report);

}  // namespace misa::ingestion

#endif  // MISA_SERVICES_INGESTION_MESSAGES_H_
