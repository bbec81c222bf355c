#ifndef MISA_SERVICES_ANOMALY_FIELD_PACKS_H_
#define MISA_SERVICES_ANOMALY_FIELD_PACKS_H_

#include <map>
#include <string>
#include <vector>

#include "common/rpc/router.h"
#include "common/storage/database.h"
#include "misa/v1/anomaly.pb.h"
#include "misa/v1/field_pack.pb.h"
#include "services/anomaly/watch/sources.h"
#include "services/anomaly/watch/watch.h"

namespace misa::anomaly {

// Makes and loads field packs. The same alerts need more than the model: they depend on each
// animal's own history, on the areas, and on which fixes pass the speed filter. So a pack also
// holds each animal's state, last fixes and taxon, and the study's areas and speed limit.
class Packs {
 public:
  // All three must outlive it.
  Packs(storage::Database& database, const Sources& sources, const Watch& watch)
      : database_(database), sources_(sources), watch_(watch) {}

  void AddTo(rpc::Router& router) const;

 private:
  absl::Status ExportFieldPack(const rpc::Call& call, const v1::ExportFieldPackRequest& request,
                               rpc::Writer<v1::ExportFieldPackResponse>& writer) const;
  absl::StatusOr<v1::LoadFieldPackResponse> LoadFieldPack(
      const rpc::Call& call, rpc::Reader<v1::LoadFieldPackRequest>& reader) const;
  absl::StatusOr<v1::ListPackedFixesResponse> ListPackedFixes(
      const rpc::Call& call, const v1::ListPackedFixesRequest& request) const;

  absl::StatusOr<v1::FieldPack> Pack(const rpc::Call& call, const v1::Study& study) const;
  absl::Status PackAnimal(const rpc::Call& call, const std::string& uid,
                          std::map<int, Models::Handle>& models, v1::FieldPack& pack) const;

  // Each step is safe to repeat, so loading again mends a load that was cut off.
  absl::Status Unpack(const rpc::Call& call, const v1::FieldPack& pack,
                      const std::vector<LoadedModel>& models,
                      v1::LoadFieldPackResponse& response) const;

  storage::Database& database_;
  const Sources& sources_;
  const Watch& watch_;
};

}  // namespace misa::anomaly

#endif  // MISA_SERVICES_ANOMALY_FIELD_PACKS_H_
