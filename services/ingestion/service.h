#ifndef MISA_SERVICES_INGESTION_SERVICE_H_
#define MISA_SERVICES_INGESTION_SERVICE_H_

#include <filesystem>
#include <memory>
#include <string_view>

#include "common/base/metrics.h"
#include "common/base/status.h"
#include "common/rpc/call.h"
#include "common/rpc/stream.h"
#include "common/server/service.h"
#include "common/storage/database.h"
#include "common/storage/home.h"
#include "misa/v1/ingestion.pb.h"
#include "services/ingestion/area_handlers.h"
#include "services/ingestion/export_handlers.h"
#include "services/ingestion/season_handlers.h"
#include "services/ingestion/sharing_handlers.h"
#include "services/ingestion/undo_handlers.h"

namespace misa::ingestion {

class Editor;
class MovebankHandlers;

// The handlers of misa.v1.IngestionService, whose proto file documents them. Thread-safe.
class IngestionService final : public Service {
 public:
  static absl::StatusOr<std::unique_ptr<IngestionService>> Open(const storage::Home& home);
  ~IngestionService() override;

  void AddHandlers(rpc::Router& router) override;

  const SeasonHandlers& seasons() const { return seasons_; }
  const AreaHandlers& areas() const { return areas_; }
  const UndoHandlers& undoing() const { return undoing_; }
  const ExportHandlers& exports() const { return exports_; }

  absl::StatusOr<v1::ImportFilesResponse> ImportFiles(
      const rpc::Call& call, rpc::Reader<v1::ImportFilesRequest>& reader) const;
  absl::StatusOr<v1::AppendFixesResponse> AppendFixes(const rpc::Call& call,
                                                      const v1::AppendFixesRequest& request) const;
  absl::StatusOr<v1::ListSetAsideRowsResponse> ListSetAsideRows(
      const rpc::Call& call, const v1::ListSetAsideRowsRequest& request) const;
  absl::StatusOr<v1::HideFixesResponse> HideFixes(const rpc::Call& call,
                                                  const v1::HideFixesRequest& request) const;
  absl::StatusOr<v1::RestoreFixesResponse> RestoreFixes(
      const rpc::Call& call, const v1::RestoreFixesRequest& request) const;
  absl::StatusOr<v1::ListStudiesResponse> ListStudies(const rpc::Call& call,
                                                      const v1::ListStudiesRequest& request) const;
  absl::StatusOr<v1::GetStudyResponse> GetStudy(const rpc::Call& call,
                                                const v1::GetStudyRequest& request) const;
  absl::StatusOr<v1::UpdateStudyResponse> UpdateStudy(const rpc::Call& call,
                                                      const v1::UpdateStudyRequest& request) const;
  absl::StatusOr<v1::DeleteStudyResponse> DeleteStudy(const rpc::Call& call,
                                                      const v1::DeleteStudyRequest& request) const;
  absl::StatusOr<v1::ListAnimalsResponse> ListAnimals(const rpc::Call& call,
                                                      const v1::ListAnimalsRequest& request) const;
  absl::StatusOr<v1::UpdateAnimalResponse> UpdateAnimal(
      const rpc::Call& call, const v1::UpdateAnimalRequest& request) const;
  absl::StatusOr<v1::DeleteAnimalResponse> DeleteAnimal(
      const rpc::Call& call, const v1::DeleteAnimalRequest& request) const;
  absl::StatusOr<v1::ListTagsResponse> ListTags(const rpc::Call& call,
                                                const v1::ListTagsRequest& request) const;
  absl::StatusOr<v1::ListDeploymentsResponse> ListDeployments(
      const rpc::Call& call, const v1::ListDeploymentsRequest& request) const;
  absl::StatusOr<v1::TrimDeploymentResponse> TrimDeployment(
      const rpc::Call& call, const v1::TrimDeploymentRequest& request) const;
  absl::Status ReadTracks(const rpc::Call& call, const v1::ReadTracksRequest& request,
                          rpc::Writer<v1::ReadTracksResponse>& writer) const;
  absl::StatusOr<v1::SimplifyTracksResponse> SimplifyTracks(
      const rpc::Call& call, const v1::SimplifyTracksRequest& request) const;
  absl::Status WatchChanges(const rpc::Call& call, const v1::WatchChangesRequest& request,
                            rpc::Writer<v1::WatchChangesResponse>& writer) const;

 private:
  IngestionService(std::unique_ptr<storage::Database> database, std::unique_ptr<Editor> editor);

  absl::StatusOr<v1::Study> DescribeStudy(const rpc::Call& call, std::string_view name) const;
  absl::StatusOr<v1::Study> DescribeStudyById(const rpc::Call& call, std::string_view id) const;
  absl::StatusOr<v1::Animal> DescribeAnimal(const rpc::Call& call, std::string_view study,
                                            std::string_view animal) const;

  const std::unique_ptr<storage::Database> database_;
  const std::unique_ptr<Editor> editor_;
  const SeasonHandlers seasons_;
  const AreaHandlers areas_;
  const SharingHandlers sharing_;
  const UndoHandlers undoing_;
  const ExportHandlers exports_;
  const metrics::Collector metrics_;
  std::unique_ptr<MovebankHandlers> movebank_;
};

}  // namespace misa::ingestion

#endif  // MISA_SERVICES_INGESTION_SERVICE_H_
