#include "common/net/http.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/time/clock.h"

#include "common/base/settings.h"
#include "common/net/transfer.h"

namespace misa::net {
namespace {

constexpr absl::Duration kCheckInterval = absl::Milliseconds(50);
constexpr size_t kMaxReplyBytes = 16 << 20;

absl::Status CheckStillWanted(const rpc::Call& call) {
  if (!call.draining.stop_requested()) return call.Check();
  return absl::UnavailableError("The service is stopping. Try again.");
}

// A reply on its way in.
struct Download {
  CURL* handle = nullptr;
  const BodySink* sink = nullptr;  // Without one, the body is kept in the reply.
  HttpReply reply;
  absl::Status refusal;  // The sink's.
};

void ReadHead(CURL* handle, HttpReply& reply) {
  CurlNumber code = 0;
  CurlNumber version = 0;
  curl_easy_getinfo(handle, CURLINFO_RESPONSE_CODE, &code);
  curl_easy_getinfo(handle, CURLINFO_HTTP_VERSION, &version);
  reply.code = static_cast<int>(code);
  curl_header* header = nullptr;
  while ((header = curl_easy_nextheader(handle, CURLH_HEADER, -1, header)) != nullptr) {
    const std::string name = absl::AsciiStrToLower(header->name);
    const std::string_view value = header->value;
    if (name == "set-cookie") reply.cookies.emplace_back(value.substr(0, value.find(';')));
    reply.headers[name] = value;
  }
  reply.end_is_marked = version >= CURL_HTTP_VERSION_2_0 ||
                        reply.headers.contains("content-length") ||
                        reply.headers.contains("transfer-encoding");
}

size_t TakePiece(char* data, size_t /*one*/, size_t count, void* target) {
  auto& [handle, sink, reply, refusal] = *static_cast<Download*>(target);
  if (sink != nullptr) {
    if (reply.code == 0) ReadHead(handle, reply);
    refusal = (*sink)(reply, {data, count});
    return refusal.ok() ? count : CURL_WRITEFUNC_ERROR;
  }
  if (reply.body.size() + count > kMaxReplyBytes) return CURL_WRITEFUNC_ERROR;
  reply.body.append(data, count);
  return count;
}

CURLcode Configure(const HttpRequest& request, curl_slist* headers, Download& download) {
  CURL* handle = download.handle;
  CURLcode result = CURLE_OK;
  const auto set = [&](CURLoption option, auto value) {
    if (result == CURLE_OK) result = curl_easy_setopt(handle, option, value);
  };
  set(CURLOPT_URL, request.url.c_str());
  set(CURLOPT_PROTOCOLS_STR, "http,https");
  set(CURLOPT_USERAGENT, "MISA");
  set(CURLOPT_HTTPHEADER, headers);
  if (download.sink == nullptr) set(CURLOPT_POSTFIELDS, request.body.c_str());
  set(CURLOPT_CONNECTTIMEOUT_MS, CurlNumber{absl::ToInt64Milliseconds(request.connect_timeout)});
  if (request.silence_timeout > absl::ZeroDuration()) {
    set(CURLOPT_LOW_SPEED_LIMIT, CurlNumber{1});
    set(CURLOPT_LOW_SPEED_TIME, CurlNumber{absl::ToInt64Seconds(request.silence_timeout)});
  }
  set(CURLOPT_TIMEOUT_MS, CurlNumber{absl::ToInt64Milliseconds(request.timeout)});
  set(CURLOPT_NOSIGNAL, CurlNumber{1});
  set(CURLOPT_WRITEFUNCTION, &TakePiece);
  set(CURLOPT_WRITEDATA, &download);
  if (!request.socket_path.empty()) set(CURLOPT_UNIX_SOCKET_PATH, request.socket_path.c_str());
  if (const std::string authorities = TextSetting("SSL_CERT_FILE"); !authorities.empty()) {
    set(CURLOPT_CAINFO, authorities.c_str());
  }
  // A proxy would read a plain request's key and prompt, and could not reach a container's name.
  if (UrlPart(request.url, CURLUPART_SCHEME) != "https" || IsOnThisMachine(request.url)) {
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

absl::StatusOr<HttpReply> Exchange(const rpc::Call& call, const HttpRequest& request,
                                   const BodySink* sink) {
  const auto headers = ToList(request.headers);
  const Owned<CURL> handle(curl_easy_init());
  Download download{.handle = handle.get(), .sink = sink};
  CURLcode result = Configure(request, headers.get(), download);
  if (result == CURLE_OK) {
    ABSL_ASSIGN_OR_RETURN(result, PerformDuring(call, handle.get()));
  }
  ABSL_RETURN_IF_ERROR(download.refusal);
  if (result != CURLE_OK) {
    curl_off_t sent_bytes = 0;  // With none, it was the connecting that took too long.
    curl_easy_getinfo(handle.get(), CURLINFO_SIZE_UPLOAD_T, &sent_bytes);
    return HttpReply{.failure = result == CURLE_WRITE_ERROR ? "Its reply is over 16 MiB"
                                                            : curl_easy_strerror(result),
                     .timed_out = result == CURLE_OPERATION_TIMEDOUT && sent_bytes > 0};
  }
  if (download.reply.code == 0) ReadHead(handle.get(), download.reply);
  return std::move(download.reply);
}

}  // namespace

std::string HttpReply::Header(const std::string& name) const {
  const auto found = headers.find(name);
  return found == headers.end() ? "" : found->second;
}

absl::Duration HttpReply::RetryAfter(absl::Time now) const {
  const std::string text = Header("retry-after");
  if (double number = 0; absl::SimpleAtod(text, &number) && std::isfinite(number)) {
    return absl::Seconds(number);
  }
  absl::Time time;
  return absl::ParseTime("%a, %d %b %Y %H:%M:%S GMT", text, &time, nullptr) ? time - now
                                                                            : absl::ZeroDuration();
}

absl::StatusOr<HttpReply> HttpPost(const rpc::Call& call, const HttpRequest& request) {
  return Exchange(call, request, nullptr);
}

absl::StatusOr<HttpReply> HttpGet(const rpc::Call& call, const HttpRequest& request,
                                  const BodySink& sink) {
  return Exchange(call, request, &sink);
}

absl::Status SleepDuring(const rpc::Call& call, absl::Duration duration) {
  for (const absl::Time end = absl::Now() + duration; absl::Now() < end;) {
    ABSL_RETURN_IF_ERROR(CheckStillWanted(call));
    absl::SleepFor(std::min(kCheckInterval, end - absl::Now()));
  }
  return absl::OkStatus();
}

}  // namespace misa::net
