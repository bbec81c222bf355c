#ifndef MISA_SERVICES_GATEWAY_METRICS_MERGE_H_
#define MISA_SERVICES_GATEWAY_METRICS_MERGE_H_

#include <string>

#include "absl/types/span.h"

namespace misa::gateway {

// Joins several processes' metrics, each from metrics::ToText(), into one page. Prometheus's format
// wants each family once, with all its series together.
std::string MergeMetrics(absl::Span<const std::string> texts);

}  // namespace misa::gateway

#endif  // MISA_SERVICES_GATEWAY_METRICS_MERGE_H_
