// The commands on environmental layers.

#include "cli/commands/layers.h"

#include "cli/flags/command_line.h"

namespace misa::cli {
namespace {

void AddTextOption(App* command, const std::string& name, std::string& text,
                   const std::string& help) {
  command->add_option(name, text, help)->check(CheckText);
}

// "--flag a,b" or "--flag a --flag b", which leaves a file that follows alone.
CLI::Option* AddListOption(App* command, const std::string& name, auto& list,
                           const std::string& help) {
  return command->add_option(name, list, help)->delimiter(',')->allow_extra_args(false);
}

void AddLayerUpload(CommandLine& cli, App* layers) {
  auto& flags = cli.Keep<AddLayerFlags>();
  App* add = cli.Client(layers, "add", "Add or replace a layer from GeoTIFF or NetCDF",
                        [&](const Session& s) { return AddLayer(s, flags); });
  add->add_option("FILE", flags.files,
                  "One file, or one for each month or date; - is standard input")
      ->required();
  AddTextOption(add, "--name", flags.name, "Its name (default: the variable's, band's or file's)");
  AddTextOption(add, "--study", cli.shared().study, "Only for this study (default: for all)");
  AddTextOption(add, "--variable", flags.variable, "Which variable of a NetCDF file");
  AddTextOption(add, "--band", flags.band, "Only this band, by name or number");
  add->add_option("--level", flags.level, "Which depth, height or pressure");
  add->add_option("--timing", flags.timing,
                  "static, monthly or dated (default: as the files suggest)")
      ->check(CLI::IsMember({"static", "monthly", "dated"}));
  AddListOption(add, "--dates", flags.dates, "Each grid's year, month or day: 2022-08,2022-09")
      ->check(CheckText);
  add->add_option("--period-days", flags.period_days, "How long a dated grid holds");
  add->add_flag("--categorical", flags.categorical, "The values are classes");
  add->add_option("--legend", flags.legend_file, "CSV that names the classes: code,label");
  add->add_option("--scale", flags.scale, "Multiply the file's values by this");
  add->add_option("--offset", flags.offset, "Then add this");
  AddListOption(add, "--nodata", flags.no_data_values, "Stored numbers that mean no value");
  add->add_option("--valid-min", flags.valid_min, "Stored numbers below this mean no value");
  add->add_option("--valid-max", flags.valid_max, "Stored numbers above this mean no value");
  AddTextOption(add, "--units", flags.units, "The values' units");
  AddTextOption(add, "--crs", flags.crs, "The coordinate system, such as EPSG:3035");
  add->add_flag("--simulated", flags.simulated, "Mark the values as invented");
  add->add_flag("--force", flags.force, "Replace a layer even if a serving model uses it");
}

void AddLayerGroup(CommandLine& cli) {
  App* layers = cli.WithView(
      cli.InStudy(cli.root(), "layers", "List, add or remove environmental layers", ListLayers));
  cli.WithView(cli.InStudy(layers, "list", "List the layers, and how much of a study each misses",
                           ListLayers));
  AddLayerUpload(cli, layers);

  auto& flags = cli.Keep<RemoveLayerFlags>();
  App* remove = cli.Client(layers, "remove", "Remove a layer",
                           [&](const Session& s) { return RemoveLayer(s, flags); });
  remove->add_option("NAME", flags.name, "The layer's name")->required()->check(CheckText);
  AddTextOption(remove, "--study", cli.shared().study, "The study whose own layer it is");
  remove->add_flag("--yes", flags.yes, "Do not ask");
  remove->add_flag("--force", flags.force, "Remove it even if a serving model uses it");
}

void AddAnnotation(CommandLine& cli) {
  auto& flags = cli.Keep<AnnotateFlags>();
  App* annotate = cli.WithView(cli.InStudy(cli.root(), "annotate",
                                           "Write fixes as Movebank CSV, with the layers' values",
                                           [&](const Session& s) { return Annotate(s, flags); }));
  annotate->remove_option(annotate->get_option("--json"));
  AddListOption(annotate, "--layers", flags.layers, "Only these layers: a,b")->check(CheckText);
  annotate->add_option("--animal", flags.animals, "Only these animals")->check(CheckText);
  annotate->add_option("--from", flags.from, "No fix before this date or time");
  annotate->add_option("--to", flags.to, "No fix after this date or time");
  annotate->add_flag("--nearest", flags.nearest,
                     "Take each fix's own cell, and not a blend of four");

  int& fix_count = cli.Keep<int>() = 1'000'000;
  App* bench = cli.Command(cli.root()->get_subcommand("bench"), "annotate",
                           "Time annotation from five layers, on a mesh of its own",
                           [&] { return BenchAnnotate(cli.shared(), fix_count); });
  bench->add_option("--fixes", fix_count, "At least so many simulated fixes")
      ->capture_default_str()
      ->check(CLI::Range(1, 20'000'000));
  bench->add_flag("--json", cli.shared().json, "Print JSON");
}

}  // namespace

void AddLayerCommands(CommandLine& cli) {
  AddLayerGroup(cli);
  AddAnnotation(cli);
}

}  // namespace misa::cli
