// The commands that train, measure and ask habitat models.

#include "cli/commands/habitat.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"

#include "cli/commands/commands.h"
#include "cli/commands/tools.h"
#include "cli/flags/command_line.h"

namespace misa::cli {
namespace {

void AddHabitatSettings(App* command, v1::HabitatSettings& settings) {
  using Settings = v1::HabitatSettings;
  const auto set_layers = [&](const std::vector<std::string>& names) {
    settings.mutable_layers()->Assign(names.begin(), names.end());
  };
  const auto set_surface = [&](const std::string& name) {
    Settings::Surface surface = Settings::SURFACE_UNSPECIFIED;
    if (Settings::Surface_Parse("SURFACE_" + absl::AsciiStrToUpper(name), &surface)) {
      settings.set_surface(surface);
    }
  };
  command
      ->add_option_function<std::vector<std::string>>(
          "--layers", set_layers, "Their names, with commas (default: all that cover the study)")
      ->delimiter(',')
      ->check(CheckText);
  command
      ->add_option_function<double>(
          "--within-km", [&](double km) { settings.set_availability_km(km); },
          "How far away places count as available (default: 500, or the animals' range if less)")
      ->check(CLI::Range(0.1, 20000.0));
  command
      ->add_option_function<std::string>(
          "--surface", set_surface,
          "Where they may lie: land, sea or any (default: as the animals)")
      ->check(CLI::IsMember({"land", "sea", "any"}));
  command->add_flag_callback(
      "--any-month", [&] { settings.set_any_month(true); },
      "Count places as available in any month, and not only in that of the fix");
}

void AddHabitatTraining(CommandLine& cli) {
  auto& train = cli.Keep<TrainFlags>();
  AddHabitatSettings(AddTrainCommand(cli, "habitat", train), train.habitat);

  auto& evaluate = cli.Keep<EvaluateFlags>();
  evaluate.folds = 5;
  AddHabitatSettings(
      AddEvaluateCommand(cli, "habitat", "Cross-validate habitat beside the baselines", evaluate),
      evaluate.habitat);

  auto& directory = cli.Keep<std::string>();
  auto& seed = cli.Keep<int64_t>();
  App* bench = cli.Command(
      cli.root()->get_subcommand("bench"), "habitat", "Score the learner on the NCEAS benchmark",
      [&] {
        return RunTool("habitat",
                       {"bench", "--directory=" + directory, absl::StrCat("--seed=", seed)},
                       cli.shared().json);
      });
  bench->add_option("DIRECTORY", directory, "Where its files are")->required();
  bench->add_option("--seed", seed, "The same seed gives the same scores");
  bench->add_flag("--json", cli.shared().json, "Print JSON");
}

void AddFormat(App* command, HabitatFlags& flags, const std::string& other) {
  command->add_option("--format", flags.format, "table or " + other)
      ->check(CLI::IsMember({std::string("table"), other}))
      ->excludes("--json");
}

void AddScoreFlags(App* command, HabitatFlags& flags) {
  CLI::Option* animal =
      command->add_option("--animal", flags.animal, "Score its track")->check(CheckText);
  command->add_option("--at", flags.places, "Score LATITUDE,LONGITUDE,DATE. One or more");
  command->add_option("--from", flags.from, "The track's first date or time")->needs(animal);
  command->add_option("--to", flags.to, "Its last")->needs(animal);
  command->add_flag("--every-fix", flags.every_fix, "Not only each day's last")->needs(animal);
  AddFormat(command, flags, "csv");
}

void AddMapFlags(App* command, HabitatFlags& flags, const std::string& usual_start) {
  command->add_option("--month", flags.months, "1 to 12, or several with commas (default: all)")
      ->delimiter(',')
      ->check(CLI::Range(1, 12));
  command->add_option("--year", flags.year, "For dated layers (default: the study's last)")
      ->check(CLI::Range(1, 9999));
  command->add_option("--bounds", flags.bounds,
                      "WEST,SOUTH,EAST,NORTH or global (default: around the tracks)");
  command->add_option("--cell-degrees", flags.cell_degrees, "The size of a cell")
      ->check(CLI::Range(1e-5, 10.0));
  command->add_option("-o,--output", flags.output, "Write OUTPUT-MM.tif and OUTPUT-MM.png")
      ->default_str(usual_start)
      ->check(CheckText);
}

void AddSiteFlags(App* command, HabitatFlags& flags) {
  command
      ->add_option("--radius-km", flags.radius_km,
                   "How far a site reaches (default: twice the study's --range-km)")
      ->check(CLI::Range(0.001, 1000.0));
  command->add_option("--limit", flags.limit, "How many sites the table shows; 0 for all")
      ->capture_default_str()
      ->check(CLI::NonNegativeNumber);
}

void AddScenarioFlags(App* command, HabitatFlags& flags) {
  command->add_option("--replace", flags.replacements, "LAYER=OTHER reads another layer instead")
      ->check(CheckText);
  command->add_option("--scale", flags.scales, "LAYER=0.8 then multiplies its values")
      ->check(CheckText);
  command->add_option("--shift", flags.shifts, "LAYER=2 then adds to them")->check(CheckText);
}

}  // namespace

void AddHabitatCommands(CommandLine& cli) {
  AddHabitatTraining(cli);
  auto& flags = cli.Keep<HabitatFlags>();
  App* group = cli.Group("habitat", "Ask a study's habitat model");
  const auto add = [&](const std::string& name, const std::string& help, auto* run) {
    App* command = cli.WithView(
        cli.InStudy(group, name, help, [&flags, run](const Session& s) { return run(s, flags); }));
    command->add_option("--taxon", flags.taxon, "In a study of several")->check(CheckText);
    return command;
  };
  AddScoreFlags(add("score", "Score a track or some places, with the reasons", ScoreHabitat),
                flags);
  AddFormat(add("curves", "Show how suitability follows each layer", ShowResponseCurves), flags,
            "csv");
  AddMapFlags(add("map", "Write monthly maps as GeoTIFF and PNG", DrawHabitatMaps), flags,
              "habitat");
  App* stopovers =
      add("stopovers", "Rank stopover sites by use and suitability", ListStopoverSites);
  AddSiteFlags(stopovers, flags);
  AddFormat(stopovers, flags, "geojson");
  App* scenario = add("scenario", "Map a change of layers, and list who loses most", RunScenario);
  AddScenarioFlags(scenario, flags);
  AddMapFlags(scenario, flags, "change");
  AddSiteFlags(scenario, flags);
}

}  // namespace misa::cli
