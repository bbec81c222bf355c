#include "cli/commands/backup.h"
#include "cli/commands/tokens.h"
#include "cli/doctor/doctor.h"
#include "cli/flags/command_line.h"

namespace misa::cli {
namespace {

void AddTokenCommands(CommandLine& cli) {
  auto& flags = cli.Keep<TokenFlags>();
  const auto in_study = [&](App* command, const std::string& help) {
    command->add_option("--study", cli.shared().study, help)->check(CheckText);
    return command;
  };
  App* tokens =
      in_study(cli.Client(cli.root(), "tokens", "List, make and revoke tokens", ListTokens),
               "Only those with a role in this study");

  App* create = cli.InStudy(tokens, "create", "Make a token, and print its secret",
                            [&](const Session& session) { return CreateToken(session, flags); });
  create->add_option("NAME", flags.name, "Whom or what it is for")->required()->check(CheckText);
  create->add_option("--role", flags.role, "owner, editor, viewer or contributor")->required();
  create->add_flag("--all-studies", flags.all_studies, "In every study, present and future")
      ->excludes("--study");
  create->add_option("--also", flags.grants, "A role in another study, as ROLE:STUDY")
      ->allow_extra_args(false)
      ->check(CheckText);

  App* revoke =
      cli.Client(tokens, "revoke", "Revoke a token, and end its open calls",
                 [&](const Session& session) { return RevokeToken(session, flags.name); });
  in_study(revoke, "Take away only its role in this study")
      ->add_option("TOKEN", flags.name, "Its id or its name")
      ->required();

  cli.Client(tokens, "whoami", "Show who the server takes you for", ShowCaller);
}

void AddBackupCommands(CommandLine& cli) {
  auto& flags = cli.Keep<BackupFlags>();
  cli.Client(cli.root(), "backup", "Save everything to one file, while MISA serves",
             [&](const Session& session) { return BackUp(session, flags); })
      ->add_option("FILE", flags.file, "The file to write, or - for standard output")
      ->required();

  App* restore = cli.Client(cli.root(), "restore", "Replace everything with a backup's contents",
                            [&](const Session& session) { return Restore(session, flags); });
  restore->add_option("FILE", flags.file, "The backup, or - for standard input")->required();
  restore->add_flag("--replace", flags.replace,
                    "Go ahead even if MISA holds data, and delete those");
  restore->add_flag("--yes", flags.yes, "Do not ask");
  restore->add_flag("--check", flags.check, "Only check that the file is whole; needs no server")
      ->excludes("--replace");
}

}  // namespace

void AddOperationCommands(CommandLine& cli) {
  auto& flags = cli.Keep<DoctorFlags>();
  App* doctor =
      cli.Command(cli.root(), "doctor", "Report on this machine, its GPUs and what uses them",
                  [&] { return Doctor(flags); });
  doctor->add_flag("--json", flags.json, "Print JSON");
  doctor->add_flag("--strict", flags.strict, "Fail if there is a problem");
  doctor
      ->add_flag("--compose", flags.compose,
                 "Print a Compose override that passes each container one GPU")
      ->excludes("--json", "--strict");
  doctor->add_option("--sysfs", flags.paths.sysfs, "A directory to read in place of /sys")
      ->check(CLI::ExistingDirectory);
  doctor->add_option("--dev", flags.paths.dev, "A directory to read in place of /dev")
      ->check(CLI::ExistingDirectory);

  auto& address = cli.Keep<std::string>();
  cli.Command(cli.root(), "health", "Succeed if a gateway, or one service, is serving",
              [&] { return Health(address); })
      ->add_option("ADDRESS", address, "Its gRPC address (default: MISA_ADDRESS)");
  cli.Command(cli.root(), "token", "Print the token that commands send", PrintToken);
  AddTokenCommands(cli);
  AddBackupCommands(cli);
}

}  // namespace misa::cli
