#include "services/ingestion/service.h"

#include <utility>

#include "absl/memory/memory.h"
#include "absl/time/clock.h"

#include "common/rpc/convert.h"
#include "services/ingestion/backlog.h"
#include "services/ingestion/handling.h"
#include "services/ingestion/messages.h"
#include "services/ingestion/movebank/handlers.h"
#include "services/ingestion/queries/change_feed.h"
#include "services/ingestion/queries/fix_revision.h"
#include "services/ingestion/queries/fixes.h"
#include "services/ingestion/queries/lists.h"
#include "services/ingestion/queries/map_tracks.h"
#include "services/ingestion/queries/study_metrics.h"
#include "services/ingestion/reading/upload.h"
#include "services/ingestion/storage/schema.h"
#include "services/ingestion/writing/corrections.h"
#include "services/ingestion/writing/import.h"

namespace misa::ingestion {
namespace {

using rpc::Call;

// How soon a watch notices that its client has gone, or that another replica has written. A write
// to this one wakes it at once.
constexpr absl::Duration kWatchCheckInterval = absl::Milliseconds(250);

absl::StatusOr<v1::Study> Describe(Sql& sql, StudyRecord record, const View& view) {
  ABSL_ASSIGN_OR_RETURN(const StudyView study,
                        StudyView::Open(sql, std::move(record), view, absl::Now()));
  return study.DescribeStudy();
}

}  // namespace

IngestionService::IngestionService(std::unique_ptr<storage::Database> database,
                                   std::unique_ptr<Editor> editor)
    : database_(std::move(database)),
      editor_(std::move(editor)),
      seasons_(*database_, *editor_),
      areas_(*database_, *editor_),
      sharing_(*database_, *editor_),
      undoing_(*database_, *editor_),
      exports_(*database_, editor_->spool_directory() / "exports"),
      metrics_(std::bind_front(CollectStudyMetrics, std::ref(*database_))) {}

IngestionService::~IngestionService() = default;

absl::StatusOr<std::unique_ptr<IngestionService>> IngestionService::Open(
    const storage::Home& home) {
  ABSL_ASSIGN_OR_RETURN(std::unique_ptr<storage::Database> database, OpenDatabase(home));
  const std::filesystem::path& scratch = home.scratch.empty() ? home.directory : home.scratch;
  ABSL_ASSIGN_OR_RETURN(std::unique_ptr<Editor> editor, Editor::Create(*database, scratch));
  ABSL_RETURN_IF_ERROR(IndexFixChanges(*database));
  auto service = absl::WrapUnique(new IngestionService(std::move(database), std::move(editor)));
  ABSL_ASSIGN_OR_RETURN(service->movebank_,
                        MovebankHandlers::Start(*service->database_, *service->editor_));
  return service;
}

void IngestionService::AddHandlers(rpc::Router& router) {
  router.Add(this, &IngestionService::ImportFiles);
  router.Add(this, &IngestionService::AppendFixes);
  router.Add(this, &IngestionService::ReadTracks);
  router.Add(this, &IngestionService::SimplifyTracks);
  router.Add(this, &IngestionService::ListSetAsideRows);
  router.Add(this, &IngestionService::HideFixes);
  router.Add(this, &IngestionService::RestoreFixes);
  router.Add(this, &IngestionService::ListStudies);
  router.Add(this, &IngestionService::GetStudy);
  router.Add(this, &IngestionService::UpdateStudy);
  router.Add(this, &IngestionService::DeleteStudy);
  router.Add(this, &IngestionService::ListAnimals);
  router.Add(this, &IngestionService::UpdateAnimal);
  router.Add(this, &IngestionService::DeleteAnimal);
  router.Add(this, &IngestionService::ListTags);
  router.Add(this, &IngestionService::ListDeployments);
  router.Add(this, &IngestionService::TrimDeployment);
  router.Add(this, &IngestionService::WatchChanges);
  seasons_.AddHandlers(router);
  areas_.AddHandlers(router);
  sharing_.AddHandlers(router);
  undoing_.AddHandlers(router);
  exports_.AddHandlers(router);
  movebank_->AddHandlers(router);
}

absl::StatusOr<v1::Study> IngestionService::DescribeStudy(const Call& call,
                                                          std::string_view name) const {
  return ReadStudy(*database_, call, name,
                   [](const StudyView& study) { return study.DescribeStudy(); });
}

absl::StatusOr<v1::Study> IngestionService::DescribeStudyById(const Call& call,
                                                              std::string_view id) const {
  return database_->Read([&](Sql& sql) -> absl::StatusOr<v1::Study> {
    ABSL_ASSIGN_OR_RETURN(StudyRecord record, catalog::GetStudyById(sql, id));
    return Describe(sql, std::move(record), call.view);
  });
}

absl::StatusOr<v1::Animal> IngestionService::DescribeAnimal(const Call& call,
                                                            std::string_view study,
                                                            std::string_view animal) const {
  return ReadStudy(*database_, call, study,
                   [&](const StudyView& view) -> absl::StatusOr<v1::Animal> {
                     ABSL_ASSIGN_OR_RETURN(const StoredAnimal stored,
                                           catalog::GetAnimal(view.sql(), view.record(), animal));
                     return view.DescribeAnimal(stored);
                   });
}

absl::StatusOr<v1::ImportFilesResponse> IngestionService::ImportFiles(
    const Call& call, rpc::Reader<v1::ImportFilesRequest>& reader) const {
  v1::ImportFilesRequest piece;
  ABSL_RETURN_IF_ERROR(rpc::ReadPiece(reader, piece));
  ImportOptions options{piece.study(), piece.max_speed_kmh(), piece.simulated(), piece.live()};
  v1::Study study;
  if (piece.dry_run()) {
    options.dry_run = [&](Sql& sql, const StudyRecord& record) -> absl::Status {
      ABSL_ASSIGN_OR_RETURN(study, Describe(sql, record, call.view));
      return absl::OkStatus();
    };
  }
  ABSL_RETURN_IF_ERROR(CheckImportOptions(options));
  ABSL_ASSIGN_OR_RETURN(Tables tables,
                        Tables::Create(editor_->spool_directory(), FromProto(piece), absl::Now()));
  Upload upload(std::move(tables), {editor_->spool_directory(), CheckOf(call)});
  while (true) {
    if (!piece.file_name().empty()) {
      ABSL_RETURN_IF_ERROR(upload.StartFile(piece.file_name()));
      options.AddSource(piece.file_name());
    }
    ABSL_RETURN_IF_ERROR(upload.Add(piece.data()));
    if (piece.finish()) break;
    ABSL_RETURN_IF_ERROR(rpc::ReadPiece(reader, piece));
  }
  ABSL_ASSIGN_OR_RETURN(Contents contents, std::move(upload).Finish());
  v1::ImportFilesResponse response = DescribeReading(contents);
  ABSL_ASSIGN_OR_RETURN(const ImportReport report,
                        Import(*editor_, options, std::move(contents), CheckOf(call)));
  if (!options.dry_run) {
    ABSL_ASSIGN_OR_RETURN(study, DescribeStudyById(call, report.study_id));
  }
  response.MergeFrom(ToProto(report));
  *response.mutable_study() = std::move(study);
  return response;
}

absl::StatusOr<v1::AppendFixesResponse> IngestionService::AppendFixes(
    const Call& /*call*/, const v1::AppendFixesRequest& request) const {
  ABSL_ASSIGN_OR_RETURN(const std::vector<Fix> fixes, rpc::ReadFixes(request.fixes(), "fixes"));
  ABSL_ASSIGN_OR_RETURN(
      const AppendReport report,
      Append(*editor_, {request.study(), request.animal(), request.tag(), absl::Now()}, fixes,
             rpc::ToReadings(request.fixes())));
  return ToProto(report);
}

absl::Status IngestionService::ReadTracks(const Call& call, const v1::ReadTracksRequest& request,
                                          rpc::Writer<v1::ReadTracksResponse>& writer) const {
  ABSL_ASSIGN_OR_RETURN(const TrackQuery query, FromProto(request));
  return ReadAndSend(*database_, editor_->spool_directory(), writer, [&](auto& replies) {
    return database_->Read([&](Sql& sql) -> absl::Status {
      ABSL_ASSIGN_OR_RETURN(StudyRecord record,
                            request.study_id().empty()
                                ? catalog::GetStudy(sql, request.study())
                                : catalog::GetStudyById(sql, request.study_id()));
      ABSL_ASSIGN_OR_RETURN(const StudyView study,
                            StudyView::Open(sql, std::move(record), call.view, absl::Now()));
      return ingestion::ReadTracks(study, query, [&](const auto& message) -> absl::Status {
        ABSL_RETURN_IF_ERROR(call.Check());
        return replies.Write(message);
      });
    });
  });
}

absl::StatusOr<v1::SimplifyTracksResponse> IngestionService::SimplifyTracks(
    const Call& call, const v1::SimplifyTracksRequest& request) const {
  ABSL_ASSIGN_OR_RETURN(const TimeRange times, ReadTimes(request));
  return ReadStudy(*database_, call, request.study(), [&](const StudyView& study) {
    return ingestion::SimplifyTracks(study, request, times, CheckOf(call));
  });
}

absl::StatusOr<v1::ListSetAsideRowsResponse> IngestionService::ListSetAsideRows(
    const Call& call, const v1::ListSetAsideRowsRequest& request) const {
  ABSL_ASSIGN_OR_RETURN(const Page page, PageOf(request));
  return ReadStudy(*database_, call, request.study(), [&](const StudyView& study) {
    return ingestion::ListSetAsideRows(study, request.animal(), request.reason(), page);
  });
}

absl::StatusOr<v1::HideFixesResponse> IngestionService::HideFixes(
    const Call& call, const v1::HideFixesRequest& request) const {
  ABSL_ASSIGN_OR_RETURN(const TimeRange times, FromProto(request));
  Corrector corrector(*editor_, request.study(), CheckOf(call));
  ABSL_ASSIGN_OR_RETURN(const int64_t count, corrector.Hide(request.animal(), times));
  v1::HideFixesResponse response;
  response.set_hidden_count(count);
  ABSL_ASSIGN_OR_RETURN(*response.mutable_animal(),
                        DescribeAnimal(call, request.study(), request.animal()));
  return response;
}

absl::StatusOr<v1::RestoreFixesResponse> IngestionService::RestoreFixes(
    const Call& call, const v1::RestoreFixesRequest& request) const {
  ABSL_ASSIGN_OR_RETURN(const TimeRange times, FromProto(request));
  Corrector corrector(*editor_, request.study(), CheckOf(call));
  ABSL_ASSIGN_OR_RETURN(const int64_t count, corrector.Restore(request.animal(), times));
  v1::RestoreFixesResponse response;
  response.set_restored_count(count);
  ABSL_ASSIGN_OR_RETURN(*response.mutable_animal(),
                        DescribeAnimal(call, request.study(), request.animal()));
  return response;
}

absl::StatusOr<v1::ListStudiesResponse> IngestionService::ListStudies(
    const Call& call, const v1::ListStudiesRequest& request) const {
  ABSL_ASSIGN_OR_RETURN(const Page page, PageOf(request));
  return database_->Read(
      [&](Sql& sql) { return ingestion::ListStudies(sql, call.view, absl::Now(), page); });
}

absl::StatusOr<v1::GetStudyResponse> IngestionService::GetStudy(
    const Call& call, const v1::GetStudyRequest& request) const {
  if (request.study().empty() == request.study_id().empty()) {
    return InvalidArgument("INVALID_NAME", "Give one of study and study_id.");
  }
  v1::GetStudyResponse response;
  ABSL_ASSIGN_OR_RETURN(*response.mutable_study(), request.study().empty()
                                                       ? DescribeStudyById(call, request.study_id())
                                                       : DescribeStudy(call, request.study()));
  return response;
}

absl::StatusOr<v1::UpdateStudyResponse> IngestionService::UpdateStudy(
    const Call& call, const v1::UpdateStudyRequest& request) const {
  const StudyUpdate update = FromProto(request);
  ABSL_RETURN_IF_ERROR(Corrector(*editor_, request.study(), CheckOf(call)).UpdateStudy(update));
  v1::UpdateStudyResponse response;
  ABSL_ASSIGN_OR_RETURN(*response.mutable_study(),
                        DescribeStudy(call, update.name.value_or(request.study())));
  return response;
}

absl::StatusOr<v1::DeleteStudyResponse> IngestionService::DeleteStudy(
    const Call& call, const v1::DeleteStudyRequest& request) const {
  ABSL_RETURN_IF_ERROR(editor_->DeleteStudy(request.study(), CheckOf(call)));
  return v1::DeleteStudyResponse();
}

absl::StatusOr<v1::ListAnimalsResponse> IngestionService::ListAnimals(
    const Call& call, const v1::ListAnimalsRequest& request) const {
  ABSL_ASSIGN_OR_RETURN(const Page page, PageOf(request));
  return ReadStudy(*database_, call, request.study(),
                   [&](const StudyView& study) { return ingestion::ListAnimals(study, page); });
}

absl::StatusOr<v1::UpdateAnimalResponse> IngestionService::UpdateAnimal(
    const Call& call, const v1::UpdateAnimalRequest& request) const {
  const AnimalUpdate update = FromProto(request);
  Corrector corrector(*editor_, request.study(), CheckOf(call));
  ABSL_RETURN_IF_ERROR(corrector.UpdateAnimal(request.animal(), update));
  v1::UpdateAnimalResponse response;
  ABSL_ASSIGN_OR_RETURN(
      *response.mutable_animal(),
      DescribeAnimal(call, request.study(), update.id.value_or(request.animal())));
  return response;
}

absl::StatusOr<v1::DeleteAnimalResponse> IngestionService::DeleteAnimal(
    const Call& call, const v1::DeleteAnimalRequest& request) const {
  ABSL_RETURN_IF_ERROR(editor_->DeleteAnimal(request.study(), request.animal(), CheckOf(call)));
  return v1::DeleteAnimalResponse();
}

absl::StatusOr<v1::ListTagsResponse> IngestionService::ListTags(
    const Call& call, const v1::ListTagsRequest& request) const {
  ABSL_ASSIGN_OR_RETURN(const Page page, PageOf(request));
  return ReadStudy(*database_, call, request.study(),
                   [&](const StudyView& study) { return ingestion::ListTags(study, page); });
}

absl::StatusOr<v1::ListDeploymentsResponse> IngestionService::ListDeployments(
    const Call& call, const v1::ListDeploymentsRequest& request) const {
  ABSL_ASSIGN_OR_RETURN(const Page page, PageOf(request));
  return ReadStudy(*database_, call, request.study(), [&](const StudyView& study) {
    return ingestion::ListDeployments(study, request.animal(), page);
  });
}

absl::StatusOr<v1::TrimDeploymentResponse> IngestionService::TrimDeployment(
    const Call& call, const v1::TrimDeploymentRequest& request) const {
  ABSL_ASSIGN_OR_RETURN(const Trim trim, FromProto(request));
  Corrector corrector(*editor_, request.study(), CheckOf(call));
  ABSL_ASSIGN_OR_RETURN(const StoredDeployment trimmed,
                        corrector.TrimDeployment(request.deployment(), trim));
  v1::TrimDeploymentResponse response;
  ABSL_ASSIGN_OR_RETURN(*response.mutable_animal(),
                        DescribeAnimal(call, request.study(), trimmed.animal_id));
  *response.mutable_deployment() = ToProto(trimmed);
  return response;
}

absl::Status IngestionService::WatchChanges(const Call& call,
                                            const v1::WatchChangesRequest& request,
                                            rpc::Writer<v1::WatchChangesResponse>& writer) const {
  ABSL_ASSIGN_OR_RETURN(ChangeFeed feed, ChangeFeed::Open(*database_, call.view, request.study(),
                                                          request.after_revision()));
  while (!call.draining.stop_requested()) {
    ABSL_RETURN_IF_ERROR(call.Check());
    ABSL_ASSIGN_OR_RETURN(const std::vector<v1::WatchChangesResponse> writes, feed.Next());
    for (const v1::WatchChangesResponse& write : writes) ABSL_RETURN_IF_ERROR(writer.Write(write));
    if (writes.empty()) editor_->WaitForWrite(feed.revision(), kWatchCheckInterval, call.draining);
  }
  return Error(
      absl::StatusCode::kUnavailable, "DRAINING",
      "The ingestion service is stopping. Watch again from the last revision that you got.");
}

}  // namespace misa::ingestion
