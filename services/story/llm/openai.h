// Clients for servers with OpenAI's API, such as llama-server, SGLang and vLLM.

#ifndef MISA_SERVICES_STORY_LLM_OPENAI_H_
#define MISA_SERVICES_STORY_LLM_OPENAI_H_

#include <memory>

#include "common/base/status.h"
#include "services/story/llm/chat.h"
#include "services/story/llm/embedding.h"
#include "services/story/llm/model_server.h"

namespace misa::story {

absl::StatusOr<std::unique_ptr<ChatClient>> MakeOpenAiChat(const ModelServer& server);
absl::StatusOr<std::unique_ptr<EmbeddingClient>> MakeOpenAiEmbedding(const ModelServer& server);

}  // namespace misa::story

#endif  // MISA_SERVICES_STORY_LLM_OPENAI_H_
