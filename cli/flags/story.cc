// The commands about story cards.

#include "cli/commands/story.h"

#include "cli/commands/story_evaluation.h"
#include "cli/flags/command_line.h"

namespace misa::cli {
namespace {

using StoryAction = absl::Status (*)(const Session&, const StoryFlags&);

// --animal is not required here, or each subcommand would need it too.
App* WithStoryChoice(StoryFlags& flags, App* command) {
  command->add_option("--animal", flags.animal, "The animal's id")->check(CheckText);
  command->add_option("--audience", flags.audience, "Whom it is for")
      ->capture_default_str()
      ->check(CLI::IsMember({"public", "children", "scientists"}));
  command->add_option("--on", flags.on,
                      "Its last journey begun by this date (default: its latest)");
  return command;
}

void AddStoryEvaluation(CommandLine& cli) {
  auto& flags = cli.Keep<StoryEvaluationFlags>();
  App* evaluate = cli.Command(cli.root()->get_subcommand("evaluate"), "story",
                              "Compare writers, and plant errors for the checker",
                              [&] { return EvaluateStories(cli.shared(), flags); });
  evaluate->add_option("--study", cli.shared().study, "The study whose animals they write about")
      ->check(CheckText);
  evaluate->add_option("SHEET", flags.sheets, "Or files from `misa story facts --json`")
      ->check(CLI::ExistingFile)
      ->excludes("--study");
  evaluate->add_option("--stories", flags.story_count, "How many of the study's animals")
      ->capture_default_str()
      ->check(CLI::Range(1, 1000));
  evaluate->add_option("--audience", flags.audience, "Whom the study's stories are for")
      ->capture_default_str()
      ->check(CLI::IsMember({"public", "children", "scientists"}));
  evaluate->add_option("--llm", flags.llm, "A model to serve and measure, as for `misa up`");
  evaluate->add_option("--writer", flags.writers, "A further server, as URL or URL#MODEL")
      ->allow_extra_args(false);
  evaluate->add_option("--seed", flags.seed, "For the writers and the planted errors");
  evaluate->add_flag("--json", cli.shared().json, "Print JSON, with every story");
}

}  // namespace

void AddStoryCommands(CommandLine& cli) {
  AddStoryEvaluation(cli);
  auto& flags = cli.Keep<StoryFlags>();
  const auto add = [&](App* parent, const std::string& name, const std::string& help,
                       StoryAction action) {
    return cli.InStudy(parent, name, help,
                       [&flags, action](const Session& s) { return action(s, flags); });
  };
  App* story =
      add(cli.root(), "story", "Write an animal's story, or work on story cards", WriteStory);
  cli.WithView(WithStoryChoice(flags, story));
  story->add_flag("--rewrite", flags.rewrite, "Write a new draft although the facts are the same");
  story->add_flag("--template", flags.use_template, "Use no language model");
  cli.WithView(
      WithStoryChoice(flags, add(story, "facts", "Show what a writer is told", ShowFacts)));

  const auto add_for_card = [&](const std::string& name, const std::string& help,
                                StoryAction action) {
    App* command = add(story, name, help, action);
    command->add_option("--card,CARD", flags.card, "The card's id")->required()->check(CheckText);
    return command;
  };
  App* list = add(story, "list", "List cards, the newest first", ListCards);
  list->add_option("--animal", flags.animal, "Only this animal's")->check(CheckText);
  App* show = add_for_card("show", "Show a card", ShowCard);
  for (App* command : {list, show}) {
    command->add_flag("--public", cli.shared().is_public, "As the public sees it");
  }
  for (App* command : {story, show}) {
    command->add_flag("--explain", flags.explain, "Also show its facts and replaced sentences");
  }
  App* edit = add_for_card("edit", "Change a card's text, and have it checked", EditCard);
  edit->add_option("--headline", flags.headline, "The new headline")->check(CheckText);
  edit->add_option("--text", flags.text, "The new story")->check(CheckText);
  edit->add_option("--file", flags.file, "A file with the new story, or -")->excludes("--text");
  add_for_card("publish", "Show a card to the public", PublishCard);
  add_for_card("unpublish", "Make a card a draft again", UnpublishCard);
  add_for_card("delete", "Delete a card for good", DeleteCard)
      ->add_flag("--yes", flags.yes, "Do not ask");
  add(story, "export-training", "Write the published cards as a LLaMA-Factory data set",
      ExportTraining)
      ->add_option("--output", flags.output, "The folder to write to")
      ->capture_default_str()
      ->check(CheckText);
}

}  // namespace misa::cli
