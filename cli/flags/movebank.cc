// The commands that keep studies current from Movebank.

#include "cli/commands/movebank.h"

#include "cli/flags/command_line.h"

namespace misa::cli {

void AddMovebankCommands(CommandLine& cli) {
  auto& flags = cli.Keep<MovebankFlags>();
  App* group = cli.InStudy(cli.root(), "movebank", "Keep studies current from Movebank",
                           ListMovebankStudies);
  App* add = cli.Client(group, "add", "Pull a study, and keep it current",
                        [&](const Session& s) { return AddMovebankStudy(s, flags); });
  add->add_option("STUDY_ID", flags.movebank_id, "The \"Movebank ID\" of the study's details")
      ->required();
  add->add_option("--study", cli.shared().study, "Its name here (default: Movebank's)")
      ->check(CheckText);
  add->add_option("--every", flags.every, "How often to sync, such as 30m, 6h or 7d (default: 1h)")
      ->check(CheckText);
  cli.InStudy(group, "list", "List the studies that follow Movebank", ListMovebankStudies);
  cli.InStudy(group, "status", "Show a study's last sync, error and licence", ShowMovebankStatus);
  App* sync = cli.InStudy(group, "sync", "Sync a study now",
                          [&](const Session& s) { return SyncMovebankStudy(s, flags); });
  sync->add_flag("--full", flags.full, "Pull every animal whole, which also finds deleted rows");
  App* accept = cli.InStudy(group, "accept", "Read a study's licence terms, and accept them",
                            [&](const Session& s) { return AcceptMovebankTerms(s, flags); });
  for (App* command : {add, sync, accept}) {
    command
        ->add_option("--accept-terms", flags.accept_terms,
                     "Accept the terms that were shown with this code")
        ->check(CheckText);
    CLI::Option* detach =
        command->add_flag("--detach", flags.detach, "Do not wait. The sync goes on either way");
    if (command != accept) detach->excludes("--accept-terms");
  }
  cli.InStudy(group, "remove", "Stop following Movebank, and keep the data", RemoveMovebankStudy);
}

}  // namespace misa::cli
