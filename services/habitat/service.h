#ifndef MISA_SERVICES_HABITAT_SERVICE_H_
#define MISA_SERVICES_HABITAT_SERVICE_H_

#include <memory>

#include "common/server/service.h"
#include "common/training/handlers.h"
#include "services/habitat/layer_handlers.h"
#include "services/habitat/layers/catalog.h"
#include "services/habitat/models.h"
#include "services/habitat/suitability_handlers.h"

namespace misa::habitat {

// misa.v1.HabitatService.
class HabitatService final : public Service {
 public:
  static absl::StatusOr<std::unique_ptr<Service>> Create(const ServiceConfig& config);

  void AddHandlers(rpc::Router& router) override;

 private:
  HabitatService(const rpc::Client& ingestion, std::unique_ptr<LayerCatalog> catalog,
                 std::unique_ptr<Models> models);

  const std::unique_ptr<LayerCatalog> catalog_;
  const std::unique_ptr<Models> models_;
  const LayerHandlers layers_;
  const training::Handlers training_;
  const SuitabilityHandlers suitability_;
};

}  // namespace misa::habitat

#endif  // MISA_SERVICES_HABITAT_SERVICE_H_
