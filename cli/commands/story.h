// The commands about story cards.

#ifndef MISA_CLI_COMMANDS_STORY_H_
#define MISA_CLI_COMMANDS_STORY_H_

#include <optional>
#include <string>

#include "cli/session.h"
#include "common/base/status.h"
#include "misa/v1/cards.pb.h"

namespace misa::cli {

struct StoryFlags {
  std::string animal;
  std::string audience = "public";
  std::string on;
  bool rewrite = false;
  bool use_template = false;
  bool explain = false;

  std::string card;
  std::optional<std::string> headline;
  std::optional<std::string> text;
  std::string file;  // "-" is standard input.
  bool yes = false;
  std::string output = "training-data";
};

// story.cc

absl::Status WriteStory(const Session& session, const StoryFlags& flags);
absl::Status ShowFacts(const Session& session, const StoryFlags& flags);
absl::Status ListCards(const Session& session, const StoryFlags& flags);
absl::Status ShowCard(const Session& session, const StoryFlags& flags);
absl::Status EditCard(const Session& session, const StoryFlags& flags);
absl::Status PublishCard(const Session& session, const StoryFlags& flags);
absl::Status UnpublishCard(const Session& session, const StoryFlags& flags);
absl::Status DeleteCard(const Session& session, const StoryFlags& flags);
absl::Status ExportTraining(const Session& session, const StoryFlags& flags);

// story_text.cc

// With `explain`, also each sentence's facts and the model's sentences that were replaced.
std::string CardText(const v1::Card& card, bool explain);
std::string FactSheetText(const v1::FactSheet& sheet);
std::string CardTable(const v1::ListCardsResponse& list);

}  // namespace misa::cli

#endif  // MISA_CLI_COMMANDS_STORY_H_
