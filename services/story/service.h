#ifndef MISA_SERVICES_STORY_SERVICE_H_
#define MISA_SERVICES_STORY_SERVICE_H_

#include <memory>

#include "common/server/service.h"

namespace misa::story {

absl::StatusOr<std::unique_ptr<Service>> CreateService(const ServiceConfig& config);

}  // namespace misa::story

#endif  // MISA_SERVICES_STORY_SERVICE_H_
