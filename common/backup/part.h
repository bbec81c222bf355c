#ifndef MISA_COMMON_BACKUP_PART_H_
#define MISA_COMMON_BACKUP_PART_H_

#include <filesystem>
#include <functional>
#include <string>
#include <utility>

#include "common/backup/occupancy.h"
#include "common/backup/records.h"
#include "common/base/status.h"
#include "common/rpc/call.h"
#include "common/storage/home.h"

namespace misa::backup {

// One service, as backups and restores see it. misa.v1.PartService says what the methods do.
// Thread-safe, and each call may reach another replica.
class Part {
 public:
  virtual ~Part() = default;

  virtual const std::string& service() const = 0;
  virtual absl::Status Dump(const rpc::Call& call, RecordSink sink) const = 0;
  virtual absl::Status Stage(const rpc::Call& call, const std::string& restore_id,
                             RecordSource source) const = 0;
  virtual absl::Status Take(const rpc::Call& call, const std::string& restore_id,
                            v1::RestoreStep step) const = 0;
};

// The service that this process runs.
class OwnPart final : public Part {
 public:
  // Returns once this process serves again.
  using AwaitService = std::function<absl::Status(const rpc::Call&)>;

  OwnPart(storage::Home home, AwaitService await_service)
      : home_(std::move(home)), occupancy_(home_), await_service_(std::move(await_service)) {}

  const std::string& service() const override { return home_.service; }
  absl::Status Dump(const rpc::Call& call, RecordSink sink) const override;
  absl::Status Stage(const rpc::Call& call, const std::string& restore_id,
                     RecordSource source) const override;
  absl::Status Take(const rpc::Call& call, const std::string& restore_id,
                    v1::RestoreStep step) const override;

 private:
  absl::StatusOr<std::filesystem::path> StageOf(const std::string& restore_id) const;
  absl::StatusOr<Occupancy::Vacancy> Vacate(const rpc::Call& call) const;
  absl::Status Apply(const rpc::Call& call, const std::filesystem::path& stage) const;

  const storage::Home home_;
  const Occupancy occupancy_;
  const AwaitService await_service_;
};

}  // namespace misa::backup

#endif  // MISA_COMMON_BACKUP_PART_H_
