// The client for Anthropic's Messages API.

#ifndef MISA_SERVICES_STORY_LLM_ANTHROPIC_H_
#define MISA_SERVICES_STORY_LLM_ANTHROPIC_H_

#include <memory>

#include "common/base/status.h"
#include "services/story/llm/chat.h"
#include "services/story/llm/model_server.h"

namespace misa::story {

// Fails without a model or a key.
absl::StatusOr<std::unique_ptr<ChatClient>> MakeAnthropicChat(ModelServer server);

}  // namespace misa::story

#endif  // MISA_SERVICES_STORY_LLM_ANTHROPIC_H_
