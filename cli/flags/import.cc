// The commands that bring files in: `up`, `import` and `imports`.

#include "cli/commands/import.h"

#include "absl/strings/str_join.h"

#include "cli/commands/imports.h"
#include "cli/flags/groups.h"
#include "cli/up/up.h"
#include "common/base/settings.h"
#include "common/server/mesh.h"

namespace misa::cli {
namespace {

using ImportRequest = v1::ImportFilesRequest;

void DeclareReading(App* command, ImportFlags& flags) {
  ImportRequest& settings = flags.settings;
  Declare(command, "--reference FILE", flags.references, "Movebank reference data for the files");
  Declare(command, "--time-zone ZONE", *settings.mutable_time_zone(),
          "Of times that state none, such as UTC");
  Declare(command, "--date-order dmy|mdy|ymd", *settings.mutable_date_order(),
          "Of dates such as 01/02/03");
  Declare(command, "--crs CRS", *settings.mutable_crs(),
          "Of coordinates that state none, such as EPSG:32612");
  Declare(command, "--encoding NAME", *settings.mutable_encoding(),
          "Of text that is not Unicode or windows-1252");
  Declare(command, "--animal ID", *settings.mutable_animal(),
          "The one animal that all the rows are of");
  Declare(command, "--column FIELD=NAME", Setter(*settings.mutable_columns()),
          "Which column holds the time, date, latitude, longitude, x, y, animal, tag, taxon or "
          "outlier flag");
  Declare(command, "--swap-coordinates", Setter(settings, &ImportRequest::set_swap_coordinates),
          "Latitudes and longitudes are in each other's columns");
  Declare(command, "--skip-unreadable-rows",
          Setter(settings, &ImportRequest::set_skip_unreadable_rows),
          "Leave them out, in place of refusing their file");
  Declare(command, "--max-speed-kmh N", Setter(settings, &ImportRequest::set_max_speed_kmh),
          "The study's speed limit, in place of each taxon's")
      ->check(AboveZero());
}

void DeclareMesh(App* up, Supervisor::Options& mesh) {
  mesh.data_directory = TextSetting("MISA_DATA", "misa-data");
  Declare(up, "--data DIR", mesh.data_directory, "Where to keep everything")
      ->default_str(mesh.data_directory);
  Declare(up, "--database URL", mesh.database_url,
          "PostgreSQL, in place of SQLite (default: MISA_DATABASE)");
  Declare(up, "--host ADDRESS", mesh.host, "The address to listen on");
  Declare(up, "--http-port N", mesh.http_port, "0 takes a free port")->check(CLI::Range(65535));
  Declare(up, "--grpc-port N", mesh.grpc_port, "0 takes a free port")->check(CLI::Range(65535));
  Declare(up, absl::StrCat("--services gateway|", absl::StrJoin(kBackendServices, "|"), ",..."),
          mesh.services, "Only these, with the gateway and ingestion");
  Declare(up, "--llm default|none|FILE|OWNER/NAME", mesh.models.llm,
          "Write stories with llama-server and this model: a GGUF file, its folder, or a hub's");
  Declare(up, "--embedding-model default|none|FILE|OWNER/NAME", mesh.models.embedding,
          "Match documents by meaning with this model (default: from where --llm's comes)");
}

void AddUp(CommandLine& cli) {
  auto& flags = cli.Keep<UpFlags>();
  App* up = cli.Command(cli.root(), "up", "Run MISA here, and import and train on any files",
                        [&] { return Up(flags); });
  Declare(up, "[FILE]", flags.import.files, "Tracks, as for `import`, or a field pack");
  DeclareMesh(up, flags.mesh);
  Declare(up, "--no-demo", flags.no_demo, "Start empty if there is no study");
  Declare(up, "--study NAME", flags.study,
          "One study for all the files (default: each one's name)");
  DeclareReading(up, flags.import);
  up->get_option("--reference")->needs("FILE");
}

void AddImport(CommandLine& cli) {
  auto& flags = cli.Keep<ImportFlags>();
  App* import =
      cli.Client(cli.root(), "import", "Import tracks and reference data", Calling(Import, flags));
  Declare(import, "FILE", flags.files, "Tables, GIS files, archives or folders, or -");
  cli.WithStudy(import,
                "New or existing (default: the first file's name, or with --live the only study)");
  DeclareReading(import, flags);
  Declare(import, "--live", Setter(flags.settings, &ImportRequest::set_live),
          "These are new fixes, so send out their alerts");
  Declare(import, "--create", flags.create, "With --live and --study, make the study if it is new");
  Declare(import, "--dry-run", Setter(flags.settings, &ImportRequest::set_dry_run),
          "Show how the files would be read, and store nothing");
}

void AddPastImports(CommandLine& cli) {
  auto& id = cli.Keep<std::string>();
  auto& yes = cli.Keep<bool>();
  App* imports = cli.InStudy(cli.root(), "imports", "List or undo imports", ListImports);
  cli.InStudy(imports, "list", "List the imports that can be undone", ListImports);
  App* undo = cli.InStudy(imports, "undo", "Delete an import's rows and reference data",
                          Calling(UndoImport, id, yes));
  Declare(undo, "IMPORT", id, "Its number");
  DeclareYes(undo, yes);
}

}  // namespace

void AddImportCommands(CommandLine& cli) {
  AddUp(cli);
  AddImport(cli);
  AddPastImports(cli);
}

}  // namespace misa::cli
