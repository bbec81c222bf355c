#include "services/anomaly/delivery/sender.h"

#include "absl/strings/str_cat.h"

#include "common/base/settings.h"
#include "common/net/transfer.h"
#include "common/rpc/json.h"
#include "services/anomaly/delivery/letters.h"

namespace misa::anomaly {
namespace {

// An address is a key, and PostgreSQL takes none much longer.
constexpr size_t kMaxWebhookUrlBytes = 2000;

}  // namespace

absl::StatusOr<Sender> Sender::FromEnvironment() {
  ABSL_RETURN_IF_ERROR(net::StartCurl());
  ABSL_ASSIGN_OR_RETURN(net::Mailer mailer, net::Mailer::FromEnvironment());
  return Sender(std::move(mailer), TextSetting("SSL_CERT_FILE"));
}

absl::Status Sender::Check(const Recipient& recipient) const {
  if (recipient.channel == v1::Destination::CHANNEL_EMAIL) return mailer_.Check(recipient.address);
  if (recipient.address.size() > kMaxWebhookUrlBytes) {
    return InvalidArgument("INVALID_ADDRESS", absl::StrCat("A webhook's URL may have ",
                                                           kMaxWebhookUrlBytes, " bytes."));
  }
  const std::string scheme = net::UrlPart(recipient.address, CURLUPART_SCHEME);
  if (scheme == "http" || scheme == "https") return CheckSecret(recipient.secret);
  return InvalidArgument(
      "INVALID_ADDRESS",
      "Give a mail address, or a webhook's URL that starts with https:// or http://.");
}

absl::Status Sender::Send(const Recipient& recipient, const v1::AlertEvent& event,
                          const std::stop_token& stop) const {
  return recipient.channel == v1::Destination::CHANNEL_EMAIL
             ? mailer_.Send(WriteMail(event, recipient.address), stop)
             : Post(recipient, event, stop);
}

absl::Status Sender::Post(const Recipient& recipient, const v1::AlertEvent& event,
                          const std::stop_token& stop) const {
  ABSL_ASSIGN_OR_RETURN(const std::string body, rpc::ToJson(event));
  const auto headers = net::ToList(WebhookHeaders(event.id(), body, recipient.secret, absl::Now()));
  net::Transfer transfer(recipient.address, "http,https", ca_file_, stop);
  transfer.Set(CURLOPT_USERAGENT, "MISA");
  transfer.Set(CURLOPT_HTTPHEADER, headers.get());
  transfer.Set(CURLOPT_POSTFIELDS, body.c_str());
  return transfer.Run("The webhook");
}

std::string ShortenUrl(const std::string& url) {
  const std::string port = net::UrlPart(url, CURLUPART_PORT);
  return absl::StrCat(net::UrlPart(url, CURLUPART_SCHEME), "://", net::UrlPart(url, CURLUPART_HOST),
                      port.empty() ? "" : ":", port);
}

}  // namespace misa::anomaly
