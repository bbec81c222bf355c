#include "cli/doctor/doctor.h"
#include "cli/flags/command_line.h"

namespace misa::cli {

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
}

}  // namespace misa::cli
