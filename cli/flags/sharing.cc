// The commands that open a study to the public and to contributors.

#include "cli/commands/sharing.h"

#include "cli/flags/command_line.h"

namespace misa::cli {
namespace {

void AddPublicSide(CommandLine& cli) {
  auto& flags = cli.Keep<HidingFlags>();
  App* group = cli.InStudy(cli.root(), "public", "Publish a study, and hide animals or areas",
                           ShowPublicSide);
  cli.InStudy(group, "publish", "Let anybody read the study's public view",
              [](const Session& s) { return SetPublished(s, true); });
  cli.InStudy(group, "unpublish", "Make the study private again",
              [](const Session& s) { return SetPublished(s, false); });
  for (App* command : {cli.InStudy(group, "hide", "Leave an animal or an area out of that view",
                                   [&](const Session& s) { return SetHidden(s, flags, true); }),
                       cli.InStudy(group, "show", "Bring back what was hidden",
                                   [&](const Session& s) { return SetHidden(s, flags, false); })}) {
    command->add_option("--animal", flags.animal, "Its id")->check(CheckText);
    command->add_option("--area", flags.area, "One of `misa areas`")
        ->check(CheckText)
        ->excludes("--animal");
  }
}

void AddSubmissions(CommandLine& cli) {
  auto& flags = cli.Keep<SightingFlags>();
  auto& id = cli.Keep<std::string>();
  App* group = cli.InStudy(cli.root(), "submissions", "Offer a sighting, or review those on offer",
                           ListSubmissions);
  cli.InStudy(group, "list", "List those that wait for an editor", ListSubmissions);
  App* add = WithAnimal(flags.animal,
                        cli.InStudy(group, "add", "Offer one fix",
                                    [&](const Session& s) { return SubmitSighting(s, flags); }));
  add->add_option("--at", flags.at, "Its time (UTC, unless it states a zone)")->required();
  add->add_option("--latitude", flags.latitude, "Degrees north")->required();
  add->add_option("--longitude", flags.longitude, "Degrees east")->required();
  add->add_option("--error", flags.error_m, "How far off the place may be, in metres");
  add->add_option("--note", flags.note, "For the editor")->check(CheckText);
  for (App* command : {cli.InStudy(group, "accept", "Add a submission's fixes to the study",
                                   [&](const Session& s) { return ReviewSubmission(s, id, true); }),
                       cli.InStudy(group, "reject", "Discard a submission", [&](const Session& s) {
                         return ReviewSubmission(s, id, false);
                       })}) {
    command->add_option("SUBMISSION", id, "Its id")->required()->check(CheckText);
  }
}

}  // namespace

void AddSharingCommands(CommandLine& cli) {
  AddPublicSide(cli);
  AddSubmissions(cli);
}

}  // namespace misa::cli
