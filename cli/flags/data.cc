// The commands that start a mesh, and that change or list its data.

#include <functional>
#include <utility>

#include "cli/commands/commands.h"
#include "cli/commands/undo.h"
#include "cli/flags/command_line.h"
#include "cli/up/up.h"
#include "common/server/config.h"

namespace misa::cli {
namespace {

void AddImportOptions(App* command, ImportFlags& flags) {
  command->add_option("--reference", flags.references, "Movebank reference data for the files")
      ->allow_extra_args(false);
  command->add_option("--time-zone", flags.time_zone, "Of times that state none, such as UTC")
      ->check(CheckText);
  command
      ->add_option("--date-order", flags.date_order, "Of dates such as 01/02/03: dmy, mdy or ymd")
      ->check(CheckText);
  command->add_option("--crs", flags.crs, "Of coordinates that state none, such as EPSG:32612")
      ->check(CheckText);
  command->add_option("--encoding", flags.encoding, "Of text that is not Unicode or windows-1252")
      ->check(CheckText);
  command->add_option("--animal", flags.animal, "The one animal that all the rows are of")
      ->check(CheckText);
  command
      ->add_option("--column", flags.columns,
                   "Which column holds the time, date, latitude, longitude, x, y, animal, tag, "
                   "taxon or outlier flag")
      ->type_name("FIELD=NAME")
      ->allow_extra_args(false)
      ->check(CheckText);
  command->add_flag("--swap-coordinates", flags.swap_coordinates,
                    "Latitudes and longitudes are in each other's columns");
  command->add_flag("--skip-unreadable-rows", flags.skip_unreadable_rows,
                    "Leave them out, in place of refusing their file");
  command->add_option("--max-speed", flags.max_speed_kmh, "In km/h, in place of each taxon's limit")
      ->check(CLI::PositiveNumber);
}

void AddUp(CommandLine& cli) {
  auto& flags = cli.Keep<UpFlags>();
  App* up = cli.Command(cli.root(), "up", "Run MISA here, and import and train on any files",
                        [&] { return Up(flags); });
  up->add_option("FILE", flags.import.files, "Tracks, as for `import`, or a field pack");
  up->add_option("--study", flags.study, "One study for all the files (default: each file's name)")
      ->check(CheckText);
  AddImportOptions(up, flags.import);
  up->get_option("--reference")->needs("FILE");
  up->add_option("--data", flags.mesh.data_directory, "Where to keep everything")
      ->default_val(TextSetting("MISA_DATA", "misa-data"));
  up->add_option("--database", flags.mesh.database_url,
                 "A PostgreSQL URL, in place of SQLite (default: MISA_DATABASE)");
  up->add_option("--host", flags.mesh.host, "The address to listen on")->capture_default_str();
  for (const auto& [flag, port] : {std::pair("--http-port", &flags.mesh.http_port),
                                   std::pair("--grpc-port", &flags.mesh.grpc_port)}) {
    up->add_option(flag, *port, "0 takes a free port")
        ->capture_default_str()
        ->check(CLI::Range(65535));
  }
  up->add_option("--services", flags.mesh.services, "Only these, such as gateway,ingestion")
      ->delimiter(',')
      ->allow_extra_args(false);
  up->add_option("--llm", flags.mesh.models.llm,
                 "Write stories with llama-server and this model: `default`, a hub's OWNER/NAME, a "
                 "GGUF file or its folder")
      ->type_name("MODEL");
  up->add_option("--embedding-model", flags.mesh.models.embedding,
                 "Match documents by meaning with this one, or `none` (default: from where --llm's "
                 "comes)")
      ->type_name("MODEL");
  up->add_flag("--no-demo", flags.no_demo, "Start empty if there is no study");
}

void AddImport(CommandLine& cli) {
  auto& flags = cli.Keep<ImportFlags>();
  App* import = cli.Client(cli.root(), "import", "Import tracks and reference data",
                           [&](const Session& s) { return Import(s, flags).status(); });
  import
      ->add_option("FILE", flags.files,
                   "Tables, GIS files, archives or folders; - is standard input")
      ->required();
  import
      ->add_option("--study", cli.shared().study,
                   "New or existing (default: the first file's name)")
      ->check(CheckText);
  AddImportOptions(import, flags);
  import->add_flag("--live", flags.live, "These are new fixes, so send out their alerts");
  import->add_flag("--dry-run", flags.dry_run,
                   "Show how the files would be read, and store nothing");
}

void AddPastImports(CommandLine& cli) {
  auto& id = cli.Keep<std::string>();
  App* imports = cli.InStudy(cli.root(), "imports", "List or undo imports", ListImports);
  cli.InStudy(imports, "list", "List the imports that can be undone", ListImports);
  cli.InStudy(imports, "undo", "Take back an import's rows and reference data",
              [&](const Session& s) { return UndoImport(s, id); })
      ->add_option("IMPORT", id, "Its number")
      ->required()
      ->check(CheckText);
}

void AddStudies(CommandLine& cli) {
  auto& flags = cli.Keep<StudySettings>();
  auto& yes = cli.Keep<bool>();
  App* studies = cli.WithView(
      cli.Client(cli.root(), "studies", "List, rename or delete studies", ListStudies));
  cli.WithView(cli.Client(studies, "list", "List the studies", ListStudies));
  const auto update = [&](const Session& s) { return UpdateStudy(s, flags); };
  cli.InStudy(studies, "rename", "Rename a study", update)
      ->add_option("NEW_NAME", flags.new_name)
      ->required()
      ->check(CheckText);
  App* set = cli.InStudy(studies, "set", "Change a study's settings", update);
  set->add_option("--max-speed", flags.max_speed_kmh, "In km/h; 0 for each taxon's limit");
  set->add_option("--public-delay", flags.public_delay_days, "Days before the public sees a fix");
  set->add_option("--public-grid", flags.public_grid_degrees, "Degrees to round to for the public");
  set->add_option("--citation", flags.citation, "How to cite the study")->check(CheckText);
  set->add_option("--license", flags.license, "Such as 'CC0 1.0'")->check(CheckText);
  App* remove = cli.InStudy(studies, "delete", "Delete a study with its fixes and models",
                            [&](const Session& s) { return DeleteStudy(s, yes); });
  remove->get_option("--study")->required()->description("The study");
  remove->add_flag("--yes", yes, "Do not ask");
}

void AddAnimals(CommandLine& cli) {
  auto& flags = cli.Keep<AnimalSettings>();
  auto& animal = cli.Keep<std::string>();
  auto& yes = cli.Keep<bool>();
  App* animals = cli.WithView(
      cli.InStudy(cli.root(), "animals", "List, rename, leave out or delete animals", ListAnimals));
  cli.WithView(cli.InStudy(animals, "list", "List a study's animals", ListAnimals));
  const auto update = [&](const Session& s) { return UpdateAnimal(s, animal, flags); };
  WithAnimal(animal, cli.InStudy(animals, "rename", "Rename an animal", update))
      ->add_option("NEW_ID", flags.new_id)
      ->required()
      ->check(CheckText);
  WithAnimal(animal, cli.InStudy(animals, "set", "Set an animal's taxon", update))
      ->add_option("--taxon", flags.taxon, "The scientific name")
      ->required()
      ->check(CheckText);
  const auto exclude = [&](bool excluded, const Session& s) {
    return UpdateAnimal(s, animal, {.excluded_from_training = excluded});
  };
  WithAnimal(animal, cli.InStudy(animals, "exclude", "Leave an animal out of training",
                                 std::bind_front(exclude, true)));
  WithAnimal(animal, cli.InStudy(animals, "include", "Train on an animal again",
                                 std::bind_front(exclude, false)));
  WithAnimal(animal, cli.InStudy(animals, "delete", "Delete an animal with its fixes",
                                 [&](const Session& s) { return DeleteAnimal(s, animal, yes); }))
      ->add_flag("--yes", yes, "Do not ask");
}

void AddFixes(CommandLine& cli) {
  auto& flags = cli.Keep<FixFlags>();
  App* fixes = cli.Group("fixes", "List set-aside rows, and hide or restore fixes");
  App* list =
      cli.WithView(cli.InStudy(fixes, "set-aside", "List the rows that are not usable fixes",
                               [&](const Session& s) { return ListSetAside(s, flags); }));
  list->add_option("--animal", flags.animal, "Only this animal's")->check(CheckText);
  list->add_option("--reason", flags.reason, "Only this reason, such as impossible_jump")
      ->check(CheckText);
  list->add_option("--limit", flags.limit, "At most so many; 0 for all")
      ->capture_default_str()
      ->check(CLI::NonNegativeNumber);
  for (App* command :
       {cli.InStudy(fixes, "hide", "Set fixes aside as hidden",
                    [&](const Session& s) { return HideFixes(s, flags); }),
        cli.InStudy(fixes, "restore", "Make hidden fixes and impossible jumps usable",
                    [&](const Session& s) { return RestoreFixes(s, flags); })}) {
    WithAnimal(flags.animal, command)
        ->add_option("--at", flags.at, "One fix's exact time, or a whole day");
    command->add_option("--from", flags.from, "The first time or day (UTC)")->excludes("--at");
    command->add_option("--to", flags.to, "The last time or day (UTC)")->excludes("--at");
  }
}

void AddDeployments(CommandLine& cli) {
  auto& flags = cli.Keep<FixFlags>();
  const auto list = [&](const Session& s) { return ListDeployments(s, flags); };
  App* deployments = cli.InStudy(cli.root(), "deployments", "List or trim deployments", list);
  for (App* command :
       {deployments, cli.InStudy(deployments, "list", "List the deployments", list)}) {
    command->add_option("--animal", flags.animal, "Only this animal's")->check(CheckText);
  }
  App* trim = cli.InStudy(deployments, "trim", "Move a deployment's bounds",
                          [&](const Session& s) { return TrimDeployment(s, flags); });
  trim->add_option("--deployment", flags.deployment, "Its id")->required()->check(CheckText);
  trim->add_option("--from", flags.from, "The first time or day (UTC), or open");
  trim->add_option("--to", flags.to, "The last time or day (UTC), or open");
}

}  // namespace

void AddDataCommands(CommandLine& cli) {
  AddUp(cli);
  AddImport(cli);
  AddPastImports(cli);
  AddExportCommands(cli);
  AddStudies(cli);
  AddAnimals(cli);
  AddFixes(cli);
  AddDeployments(cli);
}

}  // namespace misa::cli
