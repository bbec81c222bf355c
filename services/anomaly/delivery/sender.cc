#include "services/anomaly/delivery/sender.h"

#include <curl/curl.h>

#include <algorithm>
#include <memory>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"

#include "common/base/settings.h"
#include "common/rpc/admission.h"
#include "common/rpc/json.h"
#include "services/anomaly/delivery/letters.h"

namespace misa::anomaly {
namespace {

// NOLINTBEGIN(google-runtime-int): libcurl's options are of type long.
using CurlNumber = long;
// NOLINTEND(google-runtime-int)

constexpr CurlNumber kConnectSeconds = 10;
constexpr CurlNumber kTransferSeconds = 20;
constexpr size_t kMaxUrlBytes = 4096;

struct CurlRelease {
  void operator()(CURL* handle) const { curl_easy_cleanup(handle); }
  void operator()(CURLU* url) const { curl_url_cleanup(url); }
  void operator()(curl_slist* list) const { curl_slist_free_all(list); }
  void operator()(curl_mime* mime) const { curl_mime_free(mime); }
  void operator()(char* text) const { curl_free(text); }
};

template <typename T>
using Owned = std::unique_ptr<T, CurlRelease>;

// Empty if the URL is malformed, or lacks that part.
std::string UrlPart(const std::string& url, CURLUPart part) {
  const Owned<CURLU> parsed(curl_url());
  char* text = nullptr;
  if (url.size() > kMaxUrlBytes || std::ranges::any_of(url, absl::ascii_iscntrl) ||
      curl_url_set(parsed.get(), CURLUPART_URL, url.c_str(), 0) != CURLUE_OK ||
      curl_url_get(parsed.get(), part, &text, 0) != CURLUE_OK) {
    return "";
  }
  return Owned<char>(text).get();
}

bool IsOnThisMachine(const std::string& url) {
  const std::string host = UrlPart(url, CURLUPART_HOST);
  return host == "localhost" || host == "[::1]" || rpc::IsLoopback(host);
}

Owned<curl_slist> ToList(const std::vector<std::string>& lines) {
  curl_slist* list = nullptr;
  for (const std::string& line : lines) list = curl_slist_append(list, line.c_str());
  return Owned<curl_slist>(list);
}

curl_mimepart* AddPart(curl_mime* mime, const std::string& data, const char* type,
                       const char* encoding) {
  curl_mimepart* part = curl_mime_addpart(mime);
  curl_mime_data(part, data.data(), data.size());
  curl_mime_type(part, type);
  curl_mime_encoder(part, encoding);
  return part;
}

absl::Status DeliveryFailed(std::string_view cause) {
  return FailedPrecondition("DELIVERY_FAILED", cause);
}

// One exchange with a server.
class Transfer {
 public:
  Transfer(const std::string& url, const char* protocols, const std::string& ca_file,
           std::stop_token stop)
      : stop_(std::move(stop)) {
    Set(CURLOPT_URL, url.c_str());
    Set(CURLOPT_PROTOCOLS_STR, protocols);
    Set(CURLOPT_CONNECTTIMEOUT, kConnectSeconds);
    Set(CURLOPT_TIMEOUT, kTransferSeconds);
    Set(CURLOPT_NOSIGNAL, CurlNumber{1});
    Set(CURLOPT_NOPROGRESS, CurlNumber{0});
    Set(CURLOPT_XFERINFODATA, &stop_);
    Set(
        CURLOPT_XFERINFOFUNCTION, +[](void* token, curl_off_t, curl_off_t, curl_off_t, curl_off_t) {
          return static_cast<std::stop_token*>(token)->stop_requested() ? 1 : 0;
        });
    Set(
        CURLOPT_WRITEFUNCTION,
        +[](char*, size_t size, size_t count, void*) { return size * count; });
    if (!ca_file.empty()) Set(CURLOPT_CAINFO, ca_file.c_str());
    if (IsOnThisMachine(url)) Set(CURLOPT_PROXY, "");
  }

  CURL* handle() const { return handle_.get(); }

  // An option that cannot be set fails the transfer, which must never go ahead without its TLS.
  void Set(CURLoption option, auto value) {
    if (result_ == CURLE_OK) result_ = curl_easy_setopt(handle(), option, value);
  }

  // `peer` names the server in an error. The detailed errors of libcurl may quote the URL.
  absl::Status Run(std::string_view peer) {
    if (result_ == CURLE_OK) result_ = curl_easy_perform(handle());
    CurlNumber code = 0;
    curl_easy_getinfo(handle(), CURLINFO_RESPONSE_CODE, &code);
    if (result_ == CURLE_OK && code / 100 == 2) return absl::OkStatus();
    return DeliveryFailed(absl::StrCat(
        peer, " did not take it",
        result_ == CURLE_OK ? "" : absl::StrCat(": ", curl_easy_strerror(result_)),
        result_ == CURLE_OK || code >= 400 ? absl::StrCat(" (it answered ", code, ").") : "."));
  }

 private:
  std::stop_token stop_;
  const Owned<CURL> handle_{curl_easy_init()};
  CURLcode result_ = CURLE_OK;
};

}  // namespace

absl::StatusOr<Sender> Sender::FromEnvironment() {
  if (curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK) {
    return absl::InternalError("libcurl cannot start.");
  }
  Sender sender;
  sender.ca_file_ = TextSetting("SSL_CERT_FILE");
  sender.smtp_url_ = TextSetting("MISA_SMTP_URL");
  sender.smtp_user_ = TextSetting("MISA_SMTP_USER");
  sender.smtp_from_ = TextSetting("MISA_SMTP_FROM", "misa@localhost");
  ABSL_ASSIGN_OR_RETURN(sender.smtp_password_, SecretSetting("MISA_SMTP_PASSWORD"));
  const std::string scheme = UrlPart(sender.smtp_url_, CURLUPART_SCHEME);
  if (!sender.smtp_url_.empty() && scheme != "smtp" && scheme != "smtps") {
    return InvalidArgument("INVALID_SETTING",
                           "MISA_SMTP_URL must be like smtp://HOST:587 or smtps://HOST:465.");
  }
  if (!IsMailAddress(sender.smtp_from_)) {
    return InvalidArgument("INVALID_SETTING",
                           "MISA_SMTP_FROM must be one plain address, like misa@example.org.");
  }
  const std::string tls =
      TextSetting("MISA_SMTP_TLS", IsOnThisMachine(sender.smtp_url_) ? "off" : "required");
  if (tls != "required" && tls != "off") {
    return InvalidArgument("INVALID_SETTING", "MISA_SMTP_TLS must be required or off.");
  }
  sender.smtp_needs_tls_ = tls == "required";
  return sender;
}

absl::Status Sender::Check(const Recipient& recipient) const {
  if (recipient.channel == v1::Destination::CHANNEL_EMAIL) {
    if (IsMailAddress(recipient.address)) return RequireMailServer();
    return InvalidArgument("INVALID_ADDRESS",
                           "Give one plain mail address in ASCII, like ranger@example.org.");
  }
  const std::string scheme = UrlPart(recipient.address, CURLUPART_SCHEME);
  if (scheme == "http" || scheme == "https") return CheckSecret(recipient.secret);
  return InvalidArgument(
      "INVALID_ADDRESS",
      "Give a mail address, or a webhook's URL that starts with https:// or http://.");
}

absl::Status Sender::Send(const Recipient& recipient, const v1::AlertEvent& event,
                          const std::stop_token& stop) const {
  return recipient.channel == v1::Destination::CHANNEL_EMAIL ? SendMail(recipient, event, stop)
                                                             : Post(recipient, event, stop);
}

absl::Status Sender::RequireMailServer() const {
  if (!smtp_url_.empty()) return absl::OkStatus();
  return FailedPrecondition("NO_MAIL_SERVER",
                            "This MISA has no mail server. Start it with MISA_SMTP_URL set, as "
                            "docs/alerts.md describes.");
}

absl::Status Sender::Post(const Recipient& recipient, const v1::AlertEvent& event,
                          const std::stop_token& stop) const {
  ABSL_ASSIGN_OR_RETURN(const std::string body, rpc::ToJson(event));
  const auto headers = ToList(WebhookHeaders(event.id(), body, recipient.secret, absl::Now()));
  Transfer transfer(recipient.address, "http,https", ca_file_, stop);
  transfer.Set(CURLOPT_USERAGENT, "MISA");
  transfer.Set(CURLOPT_HTTPHEADER, headers.get());
  transfer.Set(CURLOPT_POSTFIELDS, body.c_str());
  return transfer.Run("The webhook");
}

absl::Status Sender::SendMail(const Recipient& recipient, const v1::AlertEvent& event,
                              const std::stop_token& stop) const {
  if (const absl::Status server = RequireMailServer(); !server.ok()) {
    return DeliveryFailed(server.message());
  }
  const Mail mail = WriteMail(event, smtp_from_, recipient.address);
  const auto headers = ToList(mail.headers);
  const auto to = ToList({recipient.address});
  Transfer transfer(smtp_url_, "smtp,smtps", ca_file_, stop);
  const Owned<curl_mime> mime(curl_mime_init(transfer.handle()));
  AddPart(mime.get(), mail.text, "text/plain; charset=utf-8", "quoted-printable");
  curl_mime_filename(AddPart(mime.get(), mail.gpx, "application/gpx+xml", "base64"),
                     mail.gpx_name.c_str());
  transfer.Set(CURLOPT_USE_SSL, CurlNumber{smtp_needs_tls_ ? CURLUSESSL_ALL : CURLUSESSL_NONE});
  if (!smtp_user_.empty()) {
    transfer.Set(CURLOPT_USERNAME, smtp_user_.c_str());
    transfer.Set(CURLOPT_PASSWORD, smtp_password_.c_str());
  }
  transfer.Set(CURLOPT_MAIL_FROM, smtp_from_.c_str());
  transfer.Set(CURLOPT_MAIL_RCPT, to.get());
  transfer.Set(CURLOPT_HTTPHEADER, headers.get());
  transfer.Set(CURLOPT_MIMEPOST, mime.get());
  return transfer.Run("The mail server");
}

std::string ShortenUrl(const std::string& url) {
  const std::string port = UrlPart(url, CURLUPART_PORT);
  return absl::StrCat(UrlPart(url, CURLUPART_SCHEME), "://", UrlPart(url, CURLUPART_HOST),
                      port.empty() ? "" : ":", port);
}

}  // namespace misa::anomaly
