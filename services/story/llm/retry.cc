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

// Zero or less if the server asks for nothing.
absl::Duration AskedDelay(const net::HttpReply& reply, absl::Time now) {
  double number = 0;
  if (absl::SimpleAtod(reply.Header("retry-after-ms"), &number) && std::isfinite(number)) {
    return absl::Milliseconds(number);
  }
  return reply.RetryAfter(now);
}

}  // namespace

bool IsWorthRetrying(const net::HttpReply& failed) {
  const std::string advice = failed.Header("x-should-retry");
  if (advice == "true" || advice == "false") return advice == "true";
  const int code = failed.code;
  return code == 0 || code == 408 || code == 409 || code == 429 || code >= 500;
}

std::optional<absl::Duration> RetryDelay(const net::HttpReply& failed, int retries_so_far,
                                         double jitter, absl::Time now) {
  const absl::Duration asked = AskedDelay(failed, now);
  if (asked > kMaxAskedDelay) return std::nullopt;
  if (asked > absl::ZeroDuration()) return asked;
  return std::min(kFirstDelay * std::exp2(retries_so_far), kMaxOwnDelay) * (1 - jitter / 4);
}

}  // namespace misa::story
