// The misa command's flags. The commands themselves know nothing of the flag parser.

#include <functional>

#include "CLI/CLI.hpp"
#include "cli/commands/commands.h"
#include "cli/help.h"
#include "cli/up/up.h"
#include "common/base/text.h"
#include "common/console/format.h"
#include "common/server/config.h"

namespace misa::cli {
namespace {

using CLI::App;

constexpr int kUsageExitCode = 2;

// Names travel in protos, whose text must be UTF-8.
std::string CheckText(const std::string& text) {
  if (text.empty()) return "it is empty";
  return ToValidUtf8(text) == text ? "" : "it is not UTF-8";
}

class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", "misa " MISA_VERSION);
    app_.require_subcommand(1);
    app_.formatter(std::make_shared<HelpFormatter>())->failure_message(UsageError);
    app_.footer("Commands find the server through MISA_ADDRESS (default 127.0.0.1:50051).");
    AddUp();
    AddImportAndExport();
    AddStudies();
    AddAnimals();
    AddFixes();
    AddDeployments();
    AddTraining();
    AddForecast();
    AddTools();
  }

  int Run(int argc, char** argv) {
    try {
      if (argc == 1) throw CLI::CallForHelp();
      app_.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
      return app_.exit(error) == 0 ? 0 : kUsageExitCode;
    }
    return console::Conclude(action_());
  }

 private:
  using Action = std::function<absl::Status()>;
  using ClientAction = std::function<absl::Status(const Session&)>;

  // The innermost command that was named sets the action, since its callback runs first.
  App* Command(App* parent, const std::string& name, const std::string& help, Action action) {
    App* command = parent->add_subcommand(name, help);
    command->require_subcommand(0, 1);
    command->callback([this, action = std::move(action)] {
      if (!action_) action_ = action;
    });
    return command;
  }

  // A command that calls the gateway.
  App* Client(App* parent, const std::string& name, const std::string& help, ClientAction action) {
    App* command =
        Command(parent, name, help, [this, action = std::move(action)]() -> absl::Status {
          ABSL_ASSIGN_OR_RETURN(const Session session, Session::Open(shared_));
          return action(session);
        });
    command->add_flag("--json", shared_.json, "Print JSON");
    return command;
  }

  // A command about one study.
  App* InStudy(App* parent, const std::string& name, const std::string& help, ClientAction action) {
    App* command = Client(parent, name, help, std::move(action));
    command->add_option("--study", shared_.study, "The study; not needed if there is only one")
        ->check(CheckText);
    return command;
  }

  App* WithView(App* command) {
    command->add_option("--as-of", shared_.as_of, "Use no fix after this time, or after this day")
        ->check(CheckText);
    command->add_flag("--public", shared_.is_public, "Use the delayed and rounded public view");
    return command;
  }

  App* WithAnimal(App* command) {
    command->add_option("--animal", fixes_.animal, "The animal's id")->required()->check(CheckText);
    return command;
  }

  // A group of commands that needs one of them to be named.
  App* Group(const std::string& name, const std::string& help) {
    return app_.add_subcommand(name, help)->require_subcommand(1);
  }

  static void AddImportOptions(App* command, ImportFlags& flags) {
    command->add_option("--reference", flags.references, "Movebank reference data for the files")
        ->allow_extra_args(false);
    command->add_option("--time-zone", flags.time_zone, "Of times that state none (default UTC)")
        ->check(CheckText);
    command
        ->add_option("--max-speed", flags.max_speed_kmh, "In km/h, in place of each taxon's limit")
        ->check(CLI::PositiveNumber);
  }

  void AddUp() {
    App* up = Command(&app_, "up", "Run MISA here, and import and train on any files",
                      [this] { return Up(up_); });
    up->add_option("FILE", up_.import.files, "Movebank CSV, plain or gzip");
    up->add_option("--study", up_.study, "One study for all the files (default: each file's name)")
        ->check(CheckText);
    AddImportOptions(up, up_.import);
    up->get_option("--reference")->needs("FILE");
    up->add_option("--data", up_.mesh.data_directory, "Where to keep everything")
        ->default_val(TextSetting("MISA_DATA", "misa-data"));
    up->add_option("--database", up_.database, "Not supported yet");
    up->add_option("--host", up_.mesh.host, "The address to listen on")->capture_default_str();
    for (const auto& [flag, port] : {std::pair("--http-port", &up_.mesh.http_port),
                                     std::pair("--grpc-port", &up_.mesh.grpc_port)}) {
      up->add_option(flag, *port, "0 takes a free port")
          ->capture_default_str()
          ->check(CLI::Range(65535));
    }
    up->add_option("--services", up_.mesh.services, "Only these, such as gateway,ingestion")
        ->delimiter(',')
        ->allow_extra_args(false);
    up->add_flag("--no-demo", up_.no_demo, "Start empty if there is no study");
  }

  void AddImportAndExport() {
    App* import = Client(&app_, "import", "Import tracks and reference data",
                         [this](const Session& s) { return Import(s, import_).status(); });
    import->add_option("FILE", import_.files, "Movebank CSV, plain or gzip; - is standard input")
        ->required();
    import->add_option("--study", shared_.study, "New or existing (default: the first file's name)")
        ->check(CheckText);
    AddImportOptions(import, import_);

    App* out = WithView(InStudy(&app_, "export", "Write usable fixes as Movebank CSV",
                                [this](const Session& s) { return Export(s, forecast_.animals); }));
    out->remove_option(out->get_option("--json"));
    out->add_option("--animal", forecast_.animals, "Only these animals")->check(CheckText);
  }

  void AddStudies() {
    App* studies =
        WithView(Client(&app_, "studies", "List, rename or delete studies", ListStudies));
    WithView(Client(studies, "list", "List the studies", ListStudies));
    const auto update = [this](const Session& s) { return UpdateStudy(s, study_); };
    InStudy(studies, "rename", "Rename a study", update)
        ->add_option("NEW_NAME", study_.new_name)
        ->required()
        ->check(CheckText);
    App* set = InStudy(studies, "set", "Change a study's settings", update);
    set->add_option("--max-speed", study_.max_speed_kmh, "In km/h; 0 for each taxon's limit");
    set->add_option("--public-delay", study_.public_delay_days,
                    "Days before the public sees a fix");
    set->add_option("--public-grid", study_.public_grid_degrees,
                    "Degrees to round to for the public");
    App* remove = InStudy(studies, "delete", "Delete a study with its fixes and models",
                          [this](const Session& s) { return DeleteStudy(s, yes_); });
    remove->get_option("--study")->required()->description("The study");
    remove->add_flag("--yes", yes_, "Do not ask");
  }

  void AddAnimals() {
    App* animals = WithView(
        InStudy(&app_, "animals", "List, rename, leave out or delete animals", ListAnimals));
    WithView(InStudy(animals, "list", "List a study's animals", ListAnimals));
    const auto update = [this](const Session& s) {
      return UpdateAnimal(s, fixes_.animal, animal_);
    };
    WithAnimal(InStudy(animals, "rename", "Rename an animal", update))
        ->add_option("NEW_ID", animal_.new_id)
        ->required()
        ->check(CheckText);
    WithAnimal(InStudy(animals, "set", "Set an animal's taxon", update))
        ->add_option("--taxon", animal_.taxon, "The scientific name")
        ->required()
        ->check(CheckText);
    const auto exclude = [this](bool excluded, const Session& s) {
      return UpdateAnimal(s, fixes_.animal, {.excluded_from_training = excluded});
    };
    WithAnimal(InStudy(animals, "exclude", "Leave an animal out of training",
                       std::bind_front(exclude, true)));
    WithAnimal(
        InStudy(animals, "include", "Train on an animal again", std::bind_front(exclude, false)));
    WithAnimal(InStudy(animals, "delete", "Delete an animal with its fixes",
                       [this](const Session& s) { return DeleteAnimal(s, fixes_.animal, yes_); }))
        ->add_flag("--yes", yes_, "Do not ask");
  }

  void AddFixes() {
    App* fixes = Group("fixes", "List set-aside rows, and hide or restore fixes");
    App* list = WithView(InStudy(fixes, "set-aside", "List the rows that are not usable fixes",
                                 [this](const Session& s) { return ListSetAside(s, fixes_); }));
    list->add_option("--animal", fixes_.animal, "Only this animal's")->check(CheckText);
    list->add_option("--reason", fixes_.reason, "Only this reason, such as impossible_jump")
        ->check(CheckText);
    list->add_option("--limit", fixes_.limit, "At most so many; 0 for all")
        ->capture_default_str()
        ->check(CLI::NonNegativeNumber);
    for (App* command : {InStudy(fixes, "hide", "Set fixes aside as hidden",
                                 [this](const Session& s) { return HideFixes(s, fixes_); }),
                         InStudy(fixes, "restore", "Make hidden fixes and impossible jumps usable",
                                 [this](const Session& s) { return RestoreFixes(s, fixes_); })}) {
      WithAnimal(command)->add_option("--at", fixes_.at, "One fix's exact time, or a whole day");
      command->add_option("--from", fixes_.from, "The first time or day (UTC)")->excludes("--at");
      command->add_option("--to", fixes_.to, "The last time or day (UTC)")->excludes("--at");
    }
  }

  void AddDeployments() {
    const auto list = [this](const Session& s) { return ListDeployments(s, fixes_); };
    App* deployments = InStudy(&app_, "deployments", "List or trim deployments", list);
    for (App* command : {deployments, InStudy(deployments, "list", "List the deployments", list)}) {
      command->add_option("--animal", fixes_.animal, "Only this animal's")->check(CheckText);
    }
    App* trim = InStudy(deployments, "trim", "Move a deployment's bounds",
                        [this](const Session& s) { return TrimDeployment(s, fixes_); });
    trim->add_option("--deployment", fixes_.deployment, "Its id")->required()->check(CheckText);
    trim->add_option("--from", fixes_.from, "The first time or day (UTC), or open");
    trim->add_option("--to", fixes_.to, "The last time or day (UTC), or open");
  }

  void AddTraining() {
    App* train = WithView(InStudy(Group("train", "Train a model"), "route", "Train the route model",
                                  [this](const Session& s) { return Train(s, train_); }));
    train->add_option("--seed", train_.seed, "The same data and seed give the same model");
    train->add_flag("--detach", train_.detach, "Do not wait. The job goes on either way");

    App* jobs = InStudy(&app_, "jobs", "List or cancel training jobs", ListJobs);
    InStudy(jobs, "list", "List a study's jobs", ListJobs);
    Client(jobs, "cancel", "Cancel a job", [this](const Session& s) { return CancelJob(s, job_); })
        ->add_option("JOB", job_)
        ->required()
        ->check(CheckText);

    App* models =
        InStudy(&app_, "models", "List models with their scores, or roll back", ListModels);
    InStudy(models, "list", "List a study's models", ListModels);
    InStudy(models, "activate", "Serve another version",
            [this](const Session& s) { return ActivateModel(s, version_); })
        ->add_option("VERSION", version_)
        ->required();
  }

  void AddForecast() {
    App* forecast = WithView(InStudy(&app_, "forecast", "Forecast animals' routes",
                                     [this](const Session& s) { return Forecast(s, forecast_); }));
    forecast->option_defaults()->always_capture_default();
    forecast->add_option("--animal", forecast_.animals, "One or more")
        ->default_str("all")
        ->check(CheckText);
    forecast->add_option("--days", forecast_.days, "How far ahead, up to 60")
        ->check(CLI::Range(1, 60));
    forecast->add_option("--samples", forecast_.samples, "How many paths, up to 1024")
        ->check(CLI::Range(1, 1024));
    forecast->add_option("--seed", forecast_.seed, "The same seed gives the same paths");
    forecast->add_option(
        "--area", forecast_.area,
        "The chance of reaching LATITUDE,LONGITUDE,RADIUS_KM or a GeoJSON polygon");
    forecast->add_option("--format", forecast_.format, "table, json or geojson")
        ->check(CLI::IsMember({"table", "json", "geojson"}))
        ->excludes("--json");
  }

  void AddTools() {
    App* evaluate = InStudy(Group("evaluate", "Measure accuracy on held-out animals"), "route",
                            "Cross-validate route forecasts beside the baselines",
                            [this](const Session& s) { return EvaluateRoute(s, evaluate_); });
    evaluate->add_option("--folds", evaluate_.folds, "How many groups of animals")
        ->capture_default_str()
        ->check(CLI::Range(2, 100));
    evaluate->add_option("--seed", evaluate_.seed, "The same data and seed give the same scores");

    App* bench = Command(Group("bench", "Measure speed"), "route",
                         "Compare served forecasts with the bare model, on a mesh of its own",
                         [this] { return BenchRoute(shared_, bench_); });
    bench->option_defaults()->always_capture_default();
    bench->add_option("FILE", bench_.file, "Tracks to use (default: simulated ones)");
    bench->add_option("--clients", bench_.clients, "How many callers at once")
        ->check(CLI::Range(1, 256));
    bench->add_option("--seconds", bench_.seconds, "For each row")->check(CLI::Range(0.1, 600.0));
    bench->add_flag("--json", shared_.json, "Print JSON");
  }

  App app_{"MISA forecasts the routes of tracked animals.", TextSetting("MISA_COMMAND", "misa")};
  Action action_;

  SharedFlags shared_;
  UpFlags up_;
  ImportFlags import_;
  StudySettings study_;
  AnimalSettings animal_;
  FixFlags fixes_;
  TrainFlags train_;
  ForecastFlags forecast_;
  EvaluateFlags evaluate_;
  BenchFlags bench_;
  std::string job_;
  int version_ = 0;
  bool yes_ = false;
};

}  // namespace
}  // namespace misa::cli

// NOLINTNEXTLINE(bugprone-exception-escape): CLI11 throws here only for a wrongly declared flag.
int main(int argc, char** argv) { return misa::cli::CommandLine().Run(argc, argv); }
