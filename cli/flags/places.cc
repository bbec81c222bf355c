// The commands on seasons and areas, and the sync from the field.

#include "cli/commands/areas.h"
#include "cli/commands/field_sync.h"
#include "cli/commands/seasons.h"
#include "cli/flags/command_line.h"

namespace misa::cli {
namespace {

App* WithAnimalFilter(std::string& animal, App* command) {
  command->add_option("--animal", animal, "Only this animal")->check(CheckText);
  return command;
}

CLI::Option* AddCsvFlag(bool& csv, App* command) {
  return command->add_flag("--csv", csv, "Print CSV")->excludes("--json");
}

void AddSeasonCorrections(CommandLine& cli, App* seasons, SeasonFlags& flags) {
  for (App* command :
       {cli.InStudy(seasons, "correct", "Set when a journey began or ended",
                    [&](const Session& s) { return CorrectSeason(s, flags); }),
        cli.InStudy(seasons, "undo", "Take back a correction",
                    [&](const Session& s) { return UndoSeasonCorrection(s, flags); })}) {
    WithAnimal(flags.animal, command);
    command->add_option("--departure", flags.departure, "The date or time at which it left");
    command->add_option("--arrival", flags.arrival, "The date or time at which it arrived")
        ->excludes("--departure");
  }
  WithAnimalFilter(flags.animal,
                   cli.InStudy(seasons, "corrections", "List the corrections",
                               [&](const Session& s) { return ListSeasonCorrections(s, flags); }));
}

void AddSeasons(CommandLine& cli) {
  auto& flags = cli.Keep<SeasonFlags>();
  App* seasons = cli.WithView(cli.InStudy(cli.root(), "seasons", "List residences and journeys",
                                          [&](const Session& s) { return ListSeasons(s, flags); }));
  WithAnimalFilter(flags.animal, seasons);
  seasons->add_flag("--stopovers", flags.stopovers, "List the journeys' stopovers");
  CLI::Option* csv = AddCsvFlag(flags.csv, seasons);
  seasons->add_flag("--geojson", flags.geojson, "Print GeoJSON")->excludes(csv)->excludes("--json");

  auto& scales = cli.Keep<ScaleFlags>();
  App* set = cli.InStudy(seasons, "scales", "Show or set how long and far animals stay and go",
                         [&](const Session& s) { return SetSeasonScales(s, scales); });
  set->add_option("--residence-days", scales.residence_days, "The shortest residence");
  set->add_option("--range-km", scales.range_km, "How far from its middle a stay may range");
  set->add_option("--stopover-days", scales.stopover_days, "The shortest stopover");
  set->add_option("--journey-km", scales.journey_km, "The shortest journey");
  AddSeasonCorrections(cli, seasons, flags);
}

void AddAreaGroup(CommandLine& cli) {
  auto& flags = cli.Keep<AreaFlags>();
  App* areas = cli.InStudy(cli.root(), "areas", "List the areas that a study watches", ListAreas);

  App* add = cli.InStudy(areas, "add", "Add or replace areas from GeoJSON",
                         [&](const Session& s) { return AddAreas(s, flags); });
  add->add_option("FILE", flags.file, "GeoJSON in WGS84; - is standard input")->required();
  add->add_option("--name", flags.area, "Make the whole file one area of this name")
      ->check(CheckText);
  add->add_option("--name-property", flags.name_property, "What names a feature (default name)")
      ->check(CheckText)
      ->excludes("--name");
  add->add_option("--buffer-km", flags.buffer_km, "Widen by this; lines and points need it");

  App* remove = cli.InStudy(areas, "delete", "Delete an area",
                            [&](const Session& s) { return DeleteArea(s, flags); });
  remove->add_option("--area", flags.area, "The area's name")->required()->check(CheckText);
  remove->add_flag("--yes", flags.yes, "Do not ask");

  for (App* command : {cli.InStudy(areas, "time", "List each animal's time in each area",
                                   [&](const Session& s) { return ListAreaUses(s, flags); }),
                       cli.InStudy(areas, "visits", "List each stay in an area",
                                   [&](const Session& s) { return ListAreaVisits(s, flags); })}) {
    command
        ->add_option("--as-of", cli.shared().as_of, "Use no fix after this time, or after this day")
        ->check(CheckText);
    command->add_option("--area", flags.area, "Only this area")->check(CheckText);
    WithAnimalFilter(flags.animal, command);
    command->add_option("--from", flags.from, "Count no fix before this date or time");
    command->add_option("--to", flags.to, "Count no fix after this date or time");
    AddCsvFlag(flags.csv, command);
  }
}

void AddField(CommandLine& cli) {
  auto& flags = cli.Keep<SyncFlags>();
  App* sync = cli.InStudy(cli.Group("field", "Work with no network"), "sync",
                          "Send this MISA's fixes to the main server",
                          [&](const Session& s) { return SyncField(s, flags); });
  sync->add_option("--to", flags.address, "The main server's HOST:PORT for gRPC")
      ->required()
      ->check(CheckText);
  sync->add_option("--to-study", flags.study, "The study's name there, if it differs")
      ->check(CheckText);
  sync->add_flag("--create", flags.create, "Make the study there if it is new");
  sync->footer("The main server's token goes in MISA_SYNC_TOKEN.");
}

}  // namespace

void AddPlaceCommands(CommandLine& cli) {
  AddSeasons(cli);
  AddAreaGroup(cli);
  AddField(cli);
}

}  // namespace misa::cli
