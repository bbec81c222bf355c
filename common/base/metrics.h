// The process's Prometheus metrics. Every function is thread-safe, and returns the same object for
// the same name and labels, which lives as long as the process.

#ifndef MISA_COMMON_BASE_METRICS_H_
#define MISA_COMMON_BASE_METRICS_H_

#include <memory>
#include <string>

#include "prometheus/counter.h"
#include "prometheus/gauge.h"
#include "prometheus/histogram.h"
#include "prometheus/labels.h"
#include "prometheus/registry.h"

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

const std::shared_ptr<prometheus::Registry>& Registry();

// All series, in Prometheus's text format.
std::string ToText();

}  // namespace misa::metrics

#endif  // MISA_COMMON_BASE_METRICS_H_
