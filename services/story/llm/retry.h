// When to ask a model's server again. These are the rules of Anthropic's and OpenAI's own clients.

#ifndef MISA_SERVICES_STORY_LLM_RETRY_H_
#define MISA_SERVICES_STORY_LLM_RETRY_H_

#include <optional>

#include "absl/time/time.h"

#include "common/net/http.h"

namespace misa::story {

// Whether the same request may work later: no whole reply, 408, 409, 429 or any 5xx, unless the
// header x-should-retry says otherwise.
bool IsWorthRetrying(const net::HttpReply& failed);

// What the headers retry-after-ms or retry-after ask for, and nothing if that is over a minute.
// Without them half a second, doubled for each retry so far up to 8 s, less up to a quarter as
// `jitter` goes from 0 to 1.
std::optional<absl::Duration> RetryDelay(const net::HttpReply& failed, int retries_so_far,
                                         double jitter, absl::Time now);

}  // namespace misa::story

#endif  // MISA_SERVICES_STORY_LLM_RETRY_H_
