// The process's Prometheus metrics. All of it is thread-safe. The same name and labels always give
// the same counter, gauge or histogram, which lives as long as the process.

#ifndef MISA_COMMON_BASE_METRICS_H_
#define MISA_COMMON_BASE_METRICS_H_

#include <functional>
#include <map>
#include <memory>
#include <string>

#include "prometheus/collectable.h"
#include "prometheus/counter.h"
#include "prometheus/gauge.h"
#include "prometheus/histogram.h"
#include "prometheus/labels.h"
#include "prometheus/metric_family.h"

namespace misa::metrics {

using Labels = prometheus::Labels;

// Labels every series with this `service`. Call it once, before any other function here.
void SetServiceName(std::string name);

prometheus::Counter& Counter(const std::string& name, const std::string& help, Labels labels = {});
prometheus::Gauge& Gauge(const std::string& name, const std::string& help, Labels labels = {});

// With buckets from half a millisecond to two minutes.
prometheus::Histogram& Seconds(const std::string& name, const std::string& help,
                               Labels labels = {});

// With buckets from 1 to 1,024.
prometheus::Histogram& Sizes(const std::string& name, const std::string& help, Labels labels = {});

// Gauges' values at the moment of one scrape.
class Samples {
 public:
  void Add(const std::string& name, const std::string& help, Labels labels, double value);

  const std::map<std::string, prometheus::MetricFamily>& families() const { return families_; }

 private:
  std::map<std::string, prometheus::MetricFamily> families_;
};

// Calls a function at each scrape, for series that are read from elsewhere or that come and go. The
// destructor waits for a scrape that is under way.
class Collector {
 public:
  using Collect = std::function<void(Samples&)>;

  explicit Collector(Collect collect);
  Collector(const Collector&) = delete;
  Collector& operator=(const Collector&) = delete;
  ~Collector();

 private:
  const Collect collect_;
};

// All series, for a server that exposes them.
std::shared_ptr<prometheus::Collectable> All();

// All series, in Prometheus's text format.
std::string ToText();

}  // namespace misa::metrics

#endif  // MISA_COMMON_BASE_METRICS_H_
