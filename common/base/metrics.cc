#include "common/base/metrics.h"

#include <utility>

#include "absl/base/no_destructor.h"
#include "prometheus/text_serializer.h"

namespace misa::metrics {
namespace {

using Buckets = prometheus::Histogram::BucketBoundaries;

std::string& ServiceName() {
  static absl::NoDestructor<std::string> name;
  return *name;
}

template <typename Builder, typename... Args>
auto& Find(Builder builder, const std::string& name, const std::string& help, Labels labels,
           const Args&... args) {
  labels["service"] = ServiceName();
  return builder.Name(name).Help(help).Register(*Registry()).Add(labels, args...);
}

}  // namespace

void SetServiceName(std::string name) { ServiceName() = std::move(name); }

prometheus::Counter& Counter(const std::string& name, const std::string& help, Labels labels) {
  return Find(prometheus::BuildCounter(), name, help, std::move(labels));
}

prometheus::Gauge& Gauge(const std::string& name, const std::string& help, Labels labels) {
  return Find(prometheus::BuildGauge(), name, help, std::move(labels));
}

prometheus::Histogram& Seconds(const std::string& name, const std::string& help, Labels labels) {
  return Find(prometheus::BuildHistogram(), name, help, std::move(labels),
              Buckets{0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5, 30, 120});
}

prometheus::Histogram& Sizes(const std::string& name, const std::string& help, Labels labels) {
  return Find(prometheus::BuildHistogram(), name, help, std::move(labels),
              Buckets{1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024});
}

const std::shared_ptr<prometheus::Registry>& Registry() {
  static const absl::NoDestructor registry(std::make_shared<prometheus::Registry>());
  return *registry;
}

std::string ToText() { return prometheus::TextSerializer().Serialize(Registry()->Collect()); }

}  // namespace misa::metrics
