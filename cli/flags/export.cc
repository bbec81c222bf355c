// The commands that write files for other programs.

#include "cli/commands/export.h"

#include <functional>
#include <utility>

#include "cli/flags/command_line.h"

namespace misa::cli {
namespace {

App* AddExportCommand(CommandLine& cli, App* parent, const std::string& name,
                      const std::string& help, ExportFlags& flags,
                      std::function<absl::Status(const Session&, const ExportFlags&)> write) {
  App* command = cli.WithView(cli.InStudy(
      parent, name, help,
      [&flags, write = std::move(write)](const Session& s) { return write(s, flags); }));
  command->remove_option(command->get_option("--json"));
  command->add_option("-o,--output", flags.output, "The file to write (default: standard output)");
  command->add_option("--format", flags.format, "Default: by the file's ending, or else CSV")
      ->check(
          CLI::IsMember(std::vector<std::string>(kExportFormats.begin(), kExportFormats.end())));
  command->add_option("--animal", flags.animals, "Only these animals")->check(CheckText);
  return command;
}

std::vector<CLI::Option*> AddFixFilters(App* command, ExportFlags& flags) {
  return {
      command->add_option("--from", flags.from, "The first date or time"),
      command->add_option("--to", flags.to, "The last date or time"),
      command->add_option("--max-error", flags.max_error_m, "Leave out less sure fixes, in metres")
          ->check(CLI::PositiveNumber),
      command
          ->add_option("--season", flags.season, "Only in this kind of season, such as residence")
          ->check(CheckText),
      command
          ->add_option("--every", flags.every, "Resample to this interval, such as 30m, 2h or 1d")
          ->check(CheckText),
      command->add_option("--tolerance", flags.tolerance, "Of that interval (default: a tenth)")
          ->needs("--every"),
      command->add_flag("--lines", flags.lines, "A line for each animal or burst, and not points"),
  };
}

void AddForecastSettings(App* command, ExportFlags& flags) {
  command->add_option("--days", flags.days, "How far ahead (default 14)")->check(CLI::Range(1, 60));
  command->add_option("--samples", flags.samples, "How many paths (default 64)")
      ->check(CLI::Range(1, 1024));
  command->add_option("--seed", flags.seed, "The same seed gives the same paths");
  command->add_flag("--habitat", flags.habitat, "Score the habitat along the median paths");
}

}  // namespace

void AddExportCommands(CommandLine& cli) {
  auto& flags = cli.Keep<ExportFlags>();
  App* group = AddExportCommand(
      cli, cli.root(), "export",
      "Write fixes or results as CSV, GeoJSON, GeoPackage, KML or Parquet", flags, ExportFixes);
  const std::vector<CLI::Option*> fix_filters = AddFixFilters(group, flags);
  AddFixFilters(AddExportCommand(cli, group, "fixes", "Usable fixes (default)", flags, ExportFixes),
                flags);
  const auto add_result = [&](const std::string& name, const std::string& help, auto write) {
    App* command = AddExportCommand(cli, group, name, help, flags, write);
    for (CLI::Option* filter : fix_filters) command->excludes(filter);
    return command;
  };
  add_result("seasons", "Residences and journeys", ExportSeasons);
  add_result("stopovers", "The pauses in journeys", ExportStopovers);
  AddForecastSettings(add_result("forecasts", "Paths and regions", ExportForecasts), flags);
  add_result("alerts", "Every alert, with its review", ExportAlerts);
}

}  // namespace misa::cli
