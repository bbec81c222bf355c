#include "services/story/prose/training_example.h"

#include <algorithm>
#include <iterator>

#include "services/story/prose/prompt.h"

namespace misa::story {

std::vector<TrainingMessage> TrainingExample(const v1::FactSheet& sheet,
                                             const v1::Sentence& headline,
                                             std::span<const v1::Sentence> sentences) {
  const ChatRequest request = StoryRequest(sheet);
  std::vector<TrainingMessage> messages = {{"system", request.system}};
  messages.reserve(request.messages.size() + 2);
  for (const ChatMessage& message : request.messages) {
    messages.push_back(
        {message.role == ChatMessage::Role::kUser ? "user" : "assistant", message.text});
  }
  ModelDraft story{.headline = headline.objections().empty() ? headline.text() : sheet.headline()};
  std::ranges::copy_if(sentences, std::back_inserter(story.sentences),
                       [](const v1::Sentence& sentence) { return sentence.objections().empty(); });
  messages.push_back({"assistant", ReplyFor(story)});
  return messages;
}

}  // namespace misa::story
