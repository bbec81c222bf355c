#ifndef MISA_COMMON_SERVER_BACKUP_HANDLERS_H_
#define MISA_COMMON_SERVER_BACKUP_HANDLERS_H_

#include <memory>
#include <vector>

#include "common/backup/deployment.h"
#include "common/backup/part.h"
#include "common/rpc/router.h"
#include "common/server/config.h"
#include "common/server/host.h"
#include "misa/v1/backup.pb.h"

namespace misa {

// misa.v1.PartService in every process, and misa.v1.BackupService in the gateway. They belong to no
// Service, since a restore outlives those.
class BackupHandlers {
 public:
  // Both must outlive it.
  BackupHandlers(const ServiceConfig& config, Host& host);

  void AddHandlers(rpc::Router& router) const;

 private:
  absl::Status DumpPart(const rpc::Call& call, const v1::DumpPartRequest& request,
                        rpc::Writer<v1::DumpPartResponse>& writer) const;
  absl::StatusOr<v1::StagePartResponse> StagePart(const rpc::Call& call,
                                                  rpc::Reader<v1::StagePartRequest>& reader) const;
  absl::Status TakeRestoreStep(const rpc::Call& call, const v1::TakeRestoreStepRequest& request,
                               rpc::Writer<v1::TakeRestoreStepResponse>& writer) const;

  absl::Status CreateBackup(const rpc::Call& call, const v1::CreateBackupRequest& request,
                            rpc::Writer<v1::CreateBackupResponse>& writer) const;
  absl::StatusOr<v1::RestoreBackupResponse> RestoreBackup(
      const rpc::Call& call, rpc::Reader<v1::RestoreBackupRequest>& reader) const;

  // These calls can last hours, and must end if the caller's token is revoked.
  absl::Status CheckStillAdmitted(const rpc::Call& call, const rpc::Method& method) const;

  const ServiceConfig& config_;
  Host& host_;
  const backup::OwnPart own_part_;
  std::vector<std::unique_ptr<backup::Part>> peers_;
  backup::Deployment deployment_;  // Empty but in the gateway.
};

}  // namespace misa

#endif  // MISA_COMMON_SERVER_BACKUP_HANDLERS_H_
