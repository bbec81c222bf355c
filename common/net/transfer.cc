#include "common/net/transfer.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"

#include "common/rpc/admission.h"

namespace misa::net {
namespace {

constexpr CurlNumber kConnectSeconds = 10;
constexpr CurlNumber kTransferSeconds = 20;
constexpr size_t kMaxUrlBytes = 4096;

}  // namespace

absl::Status StartCurl() {
  if (curl_global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK) return absl::OkStatus();
  return absl::InternalError("libcurl cannot start.");
}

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

absl::Status DeliveryFailed(std::string_view cause) {
  return FailedPrecondition("DELIVERY_FAILED", cause);
}

Transfer::Transfer(const std::string& url, const char* protocols, const std::string& ca_file,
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
  Set(CURLOPT_WRITEFUNCTION, +[](char*, size_t size, size_t count, void*) { return size * count; });
  if (!ca_file.empty()) Set(CURLOPT_CAINFO, ca_file.c_str());
  if (IsOnThisMachine(url)) Set(CURLOPT_PROXY, "");
}

absl::Status Transfer::Run(std::string_view peer) {
  if (result_ == CURLE_OK) result_ = curl_easy_perform(handle());
  CurlNumber code = 0;
  curl_easy_getinfo(handle(), CURLINFO_RESPONSE_CODE, &code);
  if (result_ == CURLE_OK && code / 100 == 2) return absl::OkStatus();
  // The detailed errors of libcurl may quote the URL.
  return DeliveryFailed(absl::StrCat(
      peer, " did not take it",
      result_ == CURLE_OK ? "" : absl::StrCat(": ", curl_easy_strerror(result_)),
      result_ == CURLE_OK || code >= 400 ? absl::StrCat(" (it answered ", code, ").") : "."));
}

}  // namespace misa::net
