// Hands something to a server outside the mesh, with libcurl.

#ifndef MISA_COMMON_NET_TRANSFER_H_
#define MISA_COMMON_NET_TRANSFER_H_

#include <curl/curl.h>

#include <memory>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/status.h"

namespace misa::net {

// NOLINTBEGIN(google-runtime-int): libcurl's options are of type long.
using CurlNumber = long;
// NOLINTEND(google-runtime-int)

struct CurlRelease {
  void operator()(CURL* handle) const { curl_easy_cleanup(handle); }
  void operator()(CURLU* url) const { curl_url_cleanup(url); }
  void operator()(curl_slist* list) const { curl_slist_free_all(list); }
  void operator()(curl_mime* mime) const { curl_mime_free(mime); }
  void operator()(char* text) const { curl_free(text); }
};

template <typename T>
using Owned = std::unique_ptr<T, CurlRelease>;

// Call it before the first transfer. It may be repeated.
absl::Status StartCurl();

// Empty if the URL is malformed, or lacks that part.
std::string UrlPart(const std::string& url, CURLUPart part);

bool IsOnThisMachine(const std::string& url);

Owned<curl_slist> ToList(const std::vector<std::string>& lines);

absl::Status DeliveryFailed(std::string_view cause);

// One exchange with a server, of at most 20 seconds. The reply's body is dropped.
class Transfer {
 public:
  // An empty `ca_file` stands for libcurl's own authorities.
  Transfer(const std::string& url, const char* protocols, const std::string& ca_file,
           std::stop_token stop);

  CURL* handle() const { return handle_.get(); }

  // An option that cannot be set fails the transfer, which must never go ahead without its TLS.
  void Set(CURLoption option, auto value) {
    if (result_ == CURLE_OK) result_ = curl_easy_setopt(handle(), option, value);
  }

  // Fails with DELIVERY_FAILED, in words that hold no address and no secret. `peer` names the
  // server in them.
  absl::Status Run(std::string_view peer);

 private:
  std::stop_token stop_;
  const Owned<CURL> handle_{curl_easy_init()};
  CURLcode result_ = CURLE_OK;
};

}  // namespace misa::net

#endif  // MISA_COMMON_NET_TRANSFER_H_
