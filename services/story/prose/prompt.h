// What is said to the model, and how its answers are read.

#ifndef MISA_SERVICES_STORY_PROSE_PROMPT_H_
#define MISA_SERVICES_STORY_PROSE_PROMPT_H_

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/status.h"
#include "misa/v1/facts.pb.h"
#include "services/story/llm/chat.h"

namespace misa::story {

// Unchecked.
struct ModelDraft {
  std::vector<v1::Sentence> sentences;
  std::string headline;
};

// All but its last message is the same for every sheet, so a server reads it only once.
ChatRequest StoryRequest(const v1::FactSheet& sheet);

// Asks for one sentence in place of each of `failed`, which carry their objections. It goes on from
// `first` and its `reply`, which a server still has in its cache.
ChatRequest RewriteRequest(const v1::FactSheet& sheet, ChatRequest first, std::string reply,
                           std::span<const v1::Sentence> failed);

// Fails with kLlmReplyBroken if the reply holds no sentence. Servers enforce schemas only in part.
absl::StatusOr<ModelDraft> ReadDraft(std::string_view reply);

// The reply that ReadDraft() reads as `draft`.
std::string ReplyFor(const ModelDraft& draft);

}  // namespace misa::story

#endif  // MISA_SERVICES_STORY_PROSE_PROMPT_H_
