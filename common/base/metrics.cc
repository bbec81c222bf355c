#include "common/base/metrics.h"

#include <utility>
#include <vector>

#include "absl/base/no_destructor.h"
#include "absl/container/flat_hash_map.h"
#include "absl/synchronization/mutex.h"
#include "prometheus/registry.h"
#include "prometheus/text_serializer.h"

namespace misa::metrics {
namespace {

using Buckets = prometheus::Histogram::BucketBoundaries;

std::string& ServiceName() {
  static absl::NoDestructor<std::string> name;
  return *name;
}

class AllSeries final : public prometheus::Collectable {
 public:
  static const std::shared_ptr<AllSeries>& Get() {
    static const absl::NoDestructor all(std::make_shared<AllSeries>());
    return *all;
  }

  prometheus::Registry& registry() { return registry_; }

  void Attach(const Collector::Collect* collect) {
    const absl::MutexLock lock(mutex_);
    collectors_.push_back(collect);
  }

  void Detach(const Collector::Collect* collect) {
    const absl::MutexLock lock(mutex_);
    std::erase(collectors_, collect);
  }

  std::vector<prometheus::MetricFamily> Collect() const override {
    Samples samples;
    const absl::ReaderMutexLock lock(mutex_);
    for (const Collector::Collect* collect : collectors_) (*collect)(samples);
    std::vector<prometheus::MetricFamily> families = registry_.Collect();
    for (const auto& [name, family] : samples.families()) families.push_back(family);
    return families;
  }

 private:
  prometheus::Registry registry_;
  mutable absl::Mutex mutex_;
  std::vector<const Collector::Collect*> collectors_ ABSL_GUARDED_BY(mutex_);
};

// The series of one type. Every call looks some up, and in a flood hundreds of threads would queue
// for the registry's own lock.
template <typename Series>
class SeriesIndex {
 public:
  template <typename Builder, typename... Args>
  Series& Find(Builder builder, const std::string& name, const std::string& help, Labels labels,
               const Args&... args) {
    std::pair key(name, std::move(labels));
    {
      const absl::ReaderMutexLock lock(mutex_);
      if (const auto found = known_.find(key); found != known_.end()) return *found->second;
    }
    Labels all_labels = key.second;
    all_labels["service"] = ServiceName();
    Series& series = builder.Name(name)
                         .Help(help)
                         .Register(AllSeries::Get()->registry())
                         .Add(all_labels, args...);
    const absl::MutexLock lock(mutex_);
    known_.try_emplace(std::move(key), &series);
    return series;
  }

 private:
  absl::Mutex mutex_;
  absl::flat_hash_map<std::pair<std::string, Labels>, Series*> known_ ABSL_GUARDED_BY(mutex_);
};

template <typename Series>
SeriesIndex<Series>& IndexOf() {
  static absl::NoDestructor<SeriesIndex<Series>> index;
  return *index;
}

}  // namespace

void SetServiceName(std::string name) { ServiceName() = std::move(name); }

prometheus::Counter& Counter(const std::string& name, const std::string& help, Labels labels) {
  return IndexOf<prometheus::Counter>().Find(prometheus::BuildCounter(), name, help,
                                             std::move(labels));
}

prometheus::Gauge& Gauge(const std::string& name, const std::string& help, Labels labels) {
  return IndexOf<prometheus::Gauge>().Find(prometheus::BuildGauge(), name, help, std::move(labels));
}

prometheus::Histogram& Seconds(const std::string& name, const std::string& help, Labels labels) {
  return IndexOf<prometheus::Histogram>().Find(
      prometheus::BuildHistogram(), name, help, std::move(labels),
      Buckets{0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5, 30, 120});
}

prometheus::Histogram& Sizes(const std::string& name, const std::string& help, Labels labels) {
  return IndexOf<prometheus::Histogram>().Find(
      prometheus::BuildHistogram(), name, help, std::move(labels),
      Buckets{1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024});
}

void Samples::Add(const std::string& name, const std::string& help, Labels labels, double value) {
  prometheus::MetricFamily& family =
      families_.try_emplace(name, name, help, prometheus::MetricType::Gauge).first->second;
  prometheus::ClientMetric& sample = family.metric.emplace_back();
  labels["service"] = ServiceName();
  for (const auto& [key, text] : labels) sample.label.push_back({key, text});
  sample.gauge.value = value;
}

Collector::Collector(Collect collect) : collect_(std::move(collect)) {
  AllSeries::Get()->Attach(&collect_);
}

Collector::~Collector() { AllSeries::Get()->Detach(&collect_); }

std::shared_ptr<prometheus::Collectable> All() { return AllSeries::Get(); }

std::string ToText() { return prometheus::TextSerializer().Serialize(All()->Collect()); }

}  // namespace misa::metrics
