#include "services/story/llm/http.h"

#include <algorithm>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/ascii.h"
#include "absl/time/clock.h"

#include "common/base/settings.h"
#include "common/net/transfer.h"

namespace misa::story {
namespace {

using net::CurlNumber;

constexpr absl::Duration kCheckInterval = absl::Milliseconds(50);
constexpr CurlNumber kModelConnectSeconds = 5;
constexpr size_t kMaxReplyBytes = 16 << 20;

absl::Status CheckStillWanted(const rpc::Call& call) {
  if (!call.draining.stop_requested()) return call.Check();
  return absl::UnavailableError("The story service is stopping. Try again.");
}

size_t AppendToBody(char* data, size_t /*one*/, size_t count, void* target) {
  auto& body = *static_cast<std::string*>(target);
  if (body.size() + count > kMaxReplyBytes) return CURL_WRITEFUNC_ERROR;
  body.append(data, count);
  return count;
}

CURLcode Configure(CURL* handle, const HttpRequest& request, curl_slist* headers,
                   std::string& body) {
  CURLcode result = CURLE_OK;
  const auto set = [&](CURLoption option, auto value) {
    if (result == CURLE_OK) result = curl_easy_setopt(handle, option, value);
  };
  set(CURLOPT_URL, request.url.c_str());
  set(CURLOPT_PROTOCOLS_STR, "http,https");
  set(CURLOPT_USERAGENT, "MISA");
  set(CURLOPT_HTTPHEADER, headers);
  set(CURLOPT_POSTFIELDS, request.body.c_str());
  set(CURLOPT_CONNECTTIMEOUT, kModelConnectSeconds);
  set(CURLOPT_TIMEOUT_MS, CurlNumber{absl::ToInt64Milliseconds(request.timeout)});
  set(CURLOPT_NOSIGNAL, CurlNumber{1});
  set(CURLOPT_WRITEFUNCTION, &AppendToBody);
  set(CURLOPT_WRITEDATA, &body);
  if (!request.socket_path.empty()) set(CURLOPT_UNIX_SOCKET_PATH, request.socket_path.c_str());
  if (const std::string authorities = TextSetting("SSL_CERT_FILE"); !authorities.empty()) {
    set(CURLOPT_CAINFO, authorities.c_str());
  }
  // A proxy would read a plain request's key and prompt, and could not reach a container's name.
  if (net::UrlPart(request.url, CURLUPART_SCHEME) != "https" || net::IsOnThisMachine(request.url)) {
    set(CURLOPT_PROXY, "");
  }
  return result;
}

// curl_easy_perform() would look at the call only once a second.
absl::StatusOr<CURLcode> PerformDuring(const rpc::Call& call, CURL* handle) {
  CURLM* transfers = curl_multi_init();
  const absl::Cleanup release = [&] {
    curl_multi_remove_handle(transfers, handle);
    curl_multi_cleanup(transfers);
  };
  CURLMcode state = curl_multi_add_handle(transfers, handle);
  while (state == CURLM_OK) {
    ABSL_RETURN_IF_ERROR(CheckStillWanted(call));
    int count = 0;
    state = curl_multi_perform(transfers, &count);
    if (const CURLMsg* done = curl_multi_info_read(transfers, &count)) return done->data.result;
    curl_multi_poll(transfers, nullptr, 0, absl::ToInt64Milliseconds(kCheckInterval), nullptr);
  }
  return CURLE_FAILED_INIT;
}

}  // namespace

absl::StatusOr<HttpReply> HttpPost(const rpc::Call& call, const HttpRequest& request) {
  HttpReply reply;
  const auto headers = net::ToList(request.headers);
  const net::Owned<CURL> handle(curl_easy_init());
  CURLcode result = Configure(handle.get(), request, headers.get(), reply.body);
  if (result == CURLE_OK) {
    ABSL_ASSIGN_OR_RETURN(result, PerformDuring(call, handle.get()));
  }
  if (result != CURLE_OK) {
    curl_off_t sent_bytes = 0;  // With none, it was the connecting that took too long.
    curl_easy_getinfo(handle.get(), CURLINFO_SIZE_UPLOAD_T, &sent_bytes);
    return HttpReply{.failure = result == CURLE_WRITE_ERROR ? "Its reply is over 16 MiB"
                                                            : curl_easy_strerror(result),
                     .timed_out = result == CURLE_OPERATION_TIMEDOUT && sent_bytes > 0};
  }
  CurlNumber code = 0;
  curl_easy_getinfo(handle.get(), CURLINFO_RESPONSE_CODE, &code);
  reply.code = static_cast<int>(code);
  curl_header* header = nullptr;
  while ((header = curl_easy_nextheader(handle.get(), CURLH_HEADER, -1, header)) != nullptr) {
    reply.headers[absl::AsciiStrToLower(header->name)] = header->value;
  }
  return reply;
}

absl::Status SleepDuring(const rpc::Call& call, absl::Duration duration) {
  for (const absl::Time end = absl::Now() + duration; absl::Now() < end;) {
    ABSL_RETURN_IF_ERROR(CheckStillWanted(call));
    absl::SleepFor(std::min(kCheckInterval, end - absl::Now()));
  }
  return absl::OkStatus();
}

}  // namespace misa::story
