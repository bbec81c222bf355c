// Anomalies and alerts, for people.

#ifndef MISA_COMMON_CONSOLE_ALERT_REPORT_H_
#define MISA_COMMON_CONSOLE_ALERT_REPORT_H_

#include <string>
#include <string_view>

#include "absl/time/time.h"

#include "misa/v1/alerts.pb.h"
#include "misa/v1/types.pb.h"

namespace misa::console {

// "FATE_TAG_DROPPED" gives "tag dropped".
std::string EnumWords(std::string_view name);

// "stationary", "off route" and so on.
std::string KindName(v1::Anomaly::Kind kind);

// The kind, with the area's name where there is one.
std::string Headline(const v1::Anomaly& anomaly);

// "52.12345, 12.34567 at 2024-09-01 12:00 UTC", and what the tag's other sensors reported.
std::string DescribeFix(const v1::Fix& fix);

// The explanation and then the drivers, a line each. Every line starts with `indent`.
std::string DescribeEvidence(const v1::Anomaly& anomaly, std::string_view indent);

// How long the alert has lasted by `now`, and then the evidence, marked as that of when it was
// raised. Every line starts with `indent`.
std::string DescribeCourse(const v1::Alert& alert, absl::Time now, std::string_view indent);

// One line, such as "All clear: Irma, stationary (vultures)".
std::string Headline(const v1::AlertEvent& event);

}  // namespace misa::console

#endif  // MISA_COMMON_CONSOLE_ALERT_REPORT_H_
