#ifndef MISA_COMMON_SERVER_BACKGROUND_SERVICE_H_
#define MISA_COMMON_SERVER_BACKGROUND_SERVICE_H_

#include <memory>
#include <utility>

#include "common/server/service.h"

namespace misa {

// A service that takes no calls of its own, and only keeps something alive that works by itself.
class BackgroundService final : public Service {
 public:
  explicit BackgroundService(std::shared_ptr<const void> worker) : worker_(std::move(worker)) {}

  void AddHandlers(rpc::Router& /*router*/) override {}

 private:
  const std::shared_ptr<const void> worker_;
};

}  // namespace misa

#endif  // MISA_COMMON_SERVER_BACKGROUND_SERVICE_H_
