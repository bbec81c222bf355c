#include "services/story/service.h"

namespace misa::story {
namespace {

class StoryService final : public Service {
 public:
  void AddHandlers(rpc::Router& /*router*/) override {}
};

}  // namespace

absl::StatusOr<std::unique_ptr<Service>> CreateService(const ServiceConfig& /*config*/) {
  return std::make_unique<StoryService>();
}

}  // namespace misa::story
