// What a webhook or a mail says. Pure functions, in which users' text stays text.

#ifndef MISA_SERVICES_ANOMALY_DELIVERY_LETTERS_H_
#define MISA_SERVICES_ANOMALY_DELIVERY_LETTERS_H_

#include <string>
#include <string_view>
#include <vector>

#include "absl/time/time.h"

#include "common/base/status.h"
#include "common/net/mail.h"
#include "misa/v1/alerts.pb.h"

namespace misa::anomaly {

// Fails with INVALID_SECRET unless it can sign a webhook.
absl::Status CheckSecret(std::string_view secret);

// The headers that sign a body, as the Standard Webhooks specification has them.
std::vector<std::string> WebhookHeaders(std::string_view id, std::string_view body,
                                        std::string_view secret, absl::Time now);

// The same event always gives the same mail.
net::Mail WriteMail(const v1::AlertEvent& event, std::string_view to);

// An event about an invented animal, with an id of its own.
v1::AlertEvent TestEvent(std::string_view study, absl::Time now);

}  // namespace misa::anomaly

#endif  // MISA_SERVICES_ANOMALY_DELIVERY_LETTERS_H_
