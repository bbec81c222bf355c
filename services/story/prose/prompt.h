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

// All but its last message is shared by many sheets, so a server reads it only once.
ChatRequest StoryRequest(const v1::FactSheet& sheet);

// Asks for one sentence in place of each of `failed`, which carry their objections and each cite a
// fact of `sheet`.
ChatRequest RewriteRequest(const v1::FactSheet& sheet, std::span<const v1::Sentence> failed);

// Fails with kLlmReplyBroken if the reply holds no sentence. Servers enforce schemas only in part.
absl::StatusOr<ModelDraft> ReadDraft(std::string_view reply);

// The reply that ReadDraft() reads as `draft`.
std::string ReplyFor(const ModelDraft& draft);

}  // namespace misa::story

#endif  // MISA_SERVICES_STORY_PROSE_PROMPT_H_
