#include "services/story/llm/retry.h"

#include <algorithm>
#include <cmath>
#include <string>

#include "absl/strings/numbers.h"

namespace misa::story {
namespace {

constexpr absl::Duration kFirstDelay = absl::Milliseconds(500);
constexpr absl::Duration kMaxOwnDelay = absl::Seconds(8);
constexpr absl::Duration kMaxAskedDelay = absl::Minutes(1);

std::string HeaderOf(const HttpReply& reply, const std::string& name) {
  const auto found = reply.headers.find(name);
  return found == reply.headers.end() ? "" : found->second;
}

// Zero or less if the server asks for nothing.
absl::Duration AskedDelay(const HttpReply& reply, absl::Time now) {
  double number = 0;
  if (absl::SimpleAtod(HeaderOf(reply, "retry-after-ms"), &number) && std::isfinite(number)) {
    return absl::Milliseconds(number);
  }
  const std::string text = HeaderOf(reply, "retry-after");
  if (absl::SimpleAtod(text, &number) && std::isfinite(number)) return absl::Seconds(number);
  absl::Time time;
  return absl::ParseTime("%a, %d %b %Y %H:%M:%S GMT", text, &time, nullptr) ? time - now
                                                                            : absl::ZeroDuration();
}

}  // namespace

bool IsWorthRetrying(const HttpReply& failed) {
  const std::string advice = HeaderOf(failed, "x-should-retry");
  if (advice == "true" || advice == "false") return advice == "true";
  const int code = failed.code;
  return code == 0 || code == 408 || code == 409 || code == 429 || code >= 500;
}

std::optional<absl::Duration> RetryDelay(const HttpReply& failed, int retries_so_far, double jitter,
                                         absl::Time now) {
  const absl::Duration asked = AskedDelay(failed, now);
  if (asked > kMaxAskedDelay) return std::nullopt;
  if (asked > absl::ZeroDuration()) return asked;
  return std::min(kFirstDelay * std::exp2(retries_so_far), kMaxOwnDelay) * (1 - jitter / 4);
}

}  // namespace misa::story
