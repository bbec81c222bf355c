#ifndef MISA_SERVICES_HABITAT_LAYER_HANDLERS_H_
#define MISA_SERVICES_HABITAT_LAYER_HANDLERS_H_

#include <string>
#include <string_view>
#include <utility>

#include "common/base/status.h"
#include "common/rpc/client.h"
#include "common/rpc/router.h"
#include "misa/v1/layers.pb.h"
#include "services/habitat/layers/catalog.h"

namespace misa::habitat {

// The handlers of HabitatService's RPCs on layers. Thread-safe.
class LayerHandlers {
 public:
  // `catalog` must outlive this. `check` is skipped for a request that says `force`.
  LayerHandlers(const LayerCatalog& catalog, rpc::Client ingestion, RemovalCheck check)
      : catalog_(catalog), ingestion_(std::move(ingestion)), check_(std::move(check)) {}

  void AddTo(rpc::Router& router) const;

  absl::StatusOr<v1::AddLayerResponse> Add(const rpc::Call& call,
                                           rpc::Reader<v1::AddLayerRequest>& reader) const;
  absl::StatusOr<v1::ListLayersResponse> List(const rpc::Call& call,
                                              const v1::ListLayersRequest& request) const;
  absl::StatusOr<v1::DeleteLayerResponse> Delete(const rpc::Call& call,
                                                 const v1::DeleteLayerRequest& request) const;
  absl::StatusOr<v1::SampleLayersResponse> Sample(const rpc::Call& call,
                                                  const v1::SampleLayersRequest& request) const;
  absl::Status Annotate(const rpc::Call& call, const v1::AnnotateFixesRequest& request,
                        rpc::Writer<v1::AnnotateFixesResponse>& writer) const;

 private:
  // Empty for an empty name.
  absl::StatusOr<std::string> StudyIdOf(const rpc::Call& call, std::string_view name) const;

  const LayerCatalog& catalog_;
  const rpc::Client ingestion_;
  const RemovalCheck check_;
};

}  // namespace misa::habitat

#endif  // MISA_SERVICES_HABITAT_LAYER_HANDLERS_H_
