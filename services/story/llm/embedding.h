// Turns texts into vectors that lie close where their meanings do.

#ifndef MISA_SERVICES_STORY_LLM_EMBEDDING_H_
#define MISA_SERVICES_STORY_LLM_EMBEDDING_H_

#include <string>
#include <vector>

#include "common/base/status.h"
#include "common/rpc/call.h"

namespace misa::story {

struct Embeddings {
  std::string model;  // As the server names it. Vectors of different models cannot be compared.
  std::vector<std::vector<float>> vectors;  // One for each text, of unit length and equal size.
};

// Thread-safe. A call blocks only its own thread.
class EmbeddingClient {
 public:
  virtual ~EmbeddingClient() = default;

  // Takes any number of texts, none of them empty. One that is too long for the model is embedded
  // by its beginning, so keep them to about 1,000 characters. It retries, gives up and fails as
  // ChatClient::Complete() does.
  virtual absl::StatusOr<Embeddings> Embed(const rpc::Call& call,
                                           const std::vector<std::string>& texts) const = 0;
};

}  // namespace misa::story

#endif  // MISA_SERVICES_STORY_LLM_EMBEDDING_H_
