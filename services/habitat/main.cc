#include <memory>
#include <utility>

#include "common/server/mesh.h"
#include "common/server/service.h"
#include "services/habitat/layer_handlers.h"

namespace misa::habitat {
namespace {

class LayerService : public Service {
 public:
  static absl::StatusOr<std::unique_ptr<Service>> Create(const ServiceConfig& config) {
    ABSL_ASSIGN_OR_RETURN(const rpc::Client ingestion, ConnectToPeer(config, "ingestion"));
    ABSL_ASSIGN_OR_RETURN(auto catalog, LayerCatalog::Open({config.data_directory, ingestion}));
    return std::make_unique<LayerService>(std::move(catalog), ingestion);
  }

  LayerService(std::unique_ptr<LayerCatalog> catalog, const rpc::Client& ingestion)
      : catalog_(std::move(catalog)), handlers_(*catalog_, ingestion, nullptr) {}

  void AddHandlers(rpc::Router& router) override { handlers_.AddTo(router); }

 private:
  const std::unique_ptr<LayerCatalog> catalog_;
  const LayerHandlers handlers_;
};

}  // namespace
}  // namespace misa::habitat

int main() { return misa::RunService("habitat", misa::habitat::LayerService::Create); }
