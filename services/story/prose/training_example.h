#ifndef MISA_SERVICES_STORY_PROSE_TRAINING_EXAMPLE_H_
#define MISA_SERVICES_STORY_PROSE_TRAINING_EXAMPLE_H_

#include <span>
#include <string>
#include <vector>

#include "misa/v1/facts.pb.h"

namespace misa::story {

struct TrainingMessage {
  std::string role;  // "system", "user" or "assistant".
  std::string content;
};

// The conversation in which a model, prompted as Compose() prompts it, answers with this story.
// Sentences that carry objections are left out, so that tuning does not teach them.
std::vector<TrainingMessage> TrainingExample(const v1::FactSheet& sheet,
                                             const v1::Sentence& headline,
                                             std::span<const v1::Sentence> sentences);

}  // namespace misa::story

#endif  // MISA_SERVICES_STORY_PROSE_TRAINING_EXAMPLE_H_
