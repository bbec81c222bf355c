#ifndef MISA_SERVICES_MEMORY_SERVICE_H_
#define MISA_SERVICES_MEMORY_SERVICE_H_

#include <memory>

#include "common/server/service.h"

namespace misa::memory {

// misa.v1.MemoryService, with its engine warm and its index read.
absl::StatusOr<std::unique_ptr<Service>> CreateService(const ServiceConfig& config);

}  // namespace misa::memory

#endif  // MISA_SERVICES_MEMORY_SERVICE_H_
