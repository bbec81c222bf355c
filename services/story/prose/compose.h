// From a fact sheet to checked prose.

#ifndef MISA_SERVICES_STORY_PROSE_COMPOSE_H_
#define MISA_SERVICES_STORY_PROSE_COMPOSE_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/time/time.h"

#include "common/base/status.h"
#include "common/rpc/call.h"
#include "misa/v1/facts.pb.h"
#include "services/story/llm/chat.h"

namespace misa::story {

struct Prose {
  v1::Sentence headline;
  std::vector<v1::Sentence> sentences;
  std::vector<v1::Replacement> replacements;

  // Why the model gave no story, in which case all of it is the template's. OK with no model.
  absl::Status model_failure;

  std::string model;  // As its server names it. Empty if it gave no story.

  // Summed over the calls to the model.
  int64_t prompt_token_count = 0;
  int64_t reply_token_count = 0;
  absl::Duration generation_time;
};

// Has `model` write the story, checks each sentence, has those that fail rewritten once, and takes
// the template's for those that fail again. With a null or failing `model`, the template writes it
// all. Blocks while the model writes. A sheet with no facts gives a headline alone.
Prose Compose(const rpc::Call& call, const v1::FactSheet& sheet, const ChatClient* model,
              int seed = 0);

}  // namespace misa::story

#endif  // MISA_SERVICES_STORY_PROSE_COMPOSE_H_
