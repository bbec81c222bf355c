// The commands that train models, ask them and measure them.

#include "cli/commands/commands.h"
#include "cli/flags/command_line.h"

namespace misa::cli {
namespace {

void AddTraining(CommandLine& cli) {
  auto& flags = cli.Keep<TrainFlags>();
  auto& job = cli.Keep<std::string>();
  auto& version = cli.Keep<int>();
  App* train = cli.WithView(cli.InStudy(cli.Group("train", "Train a model"), "route",
                                        "Train the route model",
                                        [&](const Session& s) { return Train(s, flags); }));
  train->add_option("--seed", flags.seed, "The same data and seed give the same model");
  train->add_flag("--detach", flags.detach, "Do not wait. The job goes on either way");

  App* jobs = cli.InStudy(cli.root(), "jobs", "List or cancel training jobs", ListJobs);
  cli.InStudy(jobs, "list", "List a study's jobs", ListJobs);
  cli.Client(jobs, "cancel", "Cancel a job", [&](const Session& s) { return CancelJob(s, job); })
      ->add_option("JOB", job)
      ->required()
      ->check(CheckText);

  App* models =
      cli.InStudy(cli.root(), "models", "List models with their scores, or roll back", ListModels);
  cli.InStudy(models, "list", "List a study's models", ListModels);
  cli.InStudy(models, "activate", "Serve another version",
              [&](const Session& s) { return ActivateModel(s, version); })
      ->add_option("VERSION", version)
      ->required();
}

void AddForecast(CommandLine& cli) {
  auto& flags = cli.Keep<ForecastFlags>();
  App* forecast = cli.WithView(cli.InStudy(cli.root(), "forecast", "Forecast animals' routes",
                                           [&](const Session& s) { return Forecast(s, flags); }));
  forecast->option_defaults()->always_capture_default();
  forecast->add_option("--animal", flags.animals, "One or more")
      ->default_str("all")
      ->check(CheckText);
  forecast->add_option("--days", flags.days, "How far ahead, up to 60")->check(CLI::Range(1, 60));
  forecast->add_option("--samples", flags.samples, "How many paths, up to 1024")
      ->check(CLI::Range(1, 1024));
  forecast->add_option("--seed", flags.seed, "The same seed gives the same paths");
  forecast->add_option("--area", flags.area,
                       "The chance of reaching LATITUDE,LONGITUDE,RADIUS_KM or a GeoJSON polygon");
  forecast->add_option("--format", flags.format, "table, json or geojson")
      ->check(CLI::IsMember({"table", "json", "geojson"}))
      ->excludes("--json");
}

void AddTools(CommandLine& cli) {
  auto& evaluation = cli.Keep<EvaluateFlags>();
  auto& flags = cli.Keep<BenchFlags>();
  App* evaluate = cli.InStudy(cli.Group("evaluate", "Measure accuracy on held-out animals"),
                              "route", "Cross-validate route forecasts beside the baselines",
                              [&](const Session& s) { return EvaluateRoute(s, evaluation); });
  evaluate->add_option("--folds", evaluation.folds, "How many groups of animals")
      ->capture_default_str()
      ->check(CLI::Range(2, 100));
  evaluate->add_option("--seed", evaluation.seed, "The same data and seed give the same scores");

  App* bench = cli.Command(cli.Group("bench", "Measure speed"), "route",
                           "Compare served forecasts with the bare model, on a mesh of its own",
                           [&] { return BenchRoute(cli.shared(), flags); });
  bench->option_defaults()->always_capture_default();
  bench->add_option("FILE", flags.file, "Tracks to use (default: simulated ones)");
  bench->add_option("--clients", flags.clients, "How many callers at once")
      ->check(CLI::Range(1, 256));
  bench->add_option("--seconds", flags.seconds, "For each row")->check(CLI::Range(0.1, 600.0));
  bench->add_flag("--json", cli.shared().json, "Print JSON");
}

}  // namespace

void AddModelCommands(CommandLine& cli) {
  AddTraining(cli);
  AddForecast(cli);
  AddTools(cli);
}

}  // namespace misa::cli
