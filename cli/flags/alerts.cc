// The commands about anomalies and alerts, and where alerts are sent.

#include "cli/commands/alerts.h"

#include "cli/commands/anomalies.h"
#include "cli/commands/notify.h"
#include "cli/flags/groups.h"

namespace misa::cli {
namespace {

void AddAnomalies(CommandLine& cli) {
  auto& animal = cli.Keep<std::string>();
  auto& limit = cli.Keep<int>();
  App* anomalies =
      cli.WithView(cli.InStudy(cli.root(), "anomalies", "Show what is unusual in an animal's track",
                               Calling(DetectAnomalies, animal)));
  Declare(anomalies, "--animal ID", animal, "The animal");
  App* seasons = cli.WithAsOf(cli.InStudy(anomalies, "seasons",
                                          "Rank the finished seasons, the most unusual first",
                                          Calling(RankSeasons, animal, limit)));
  DeclareAnimalFilter(seasons, animal);
  DeclareLimit(seasons, limit);
}

void AddReviews(CommandLine& cli, App* alerts) {
  auto& flags = cli.Keep<ReviewFlags>();
  const auto add = [&](const std::string& name, v1::Review::Decision decision,
                       const std::string& help) {
    App* command = cli.InStudy(alerts, name, help, [&flags, decision](const Session& s) {
      return ReviewAlerts(s, decision, flags);
    });
    Declare(command, "ALERT", flags.alerts, "Its id, as `alerts` lists it");
    Declare(command, "--note TEXT", flags.note, "What you found or did");
    return command;
  };
  add("acknowledge", v1::Review::DECISION_ACKNOWLEDGED, "Say that someone is seeing to alerts");
  add("dismiss", v1::Review::DECISION_DISMISSED, "Take alerts off the list");
  App* fate =
      add("fate", v1::Review::DECISION_RESOLVED, "Record what became of the animal or its tag");
  fate->get_option("ALERT")->expected(1)->allow_extra_args(false);
  Declare(fate, "FATE", flags.fate, "What became of it");
  add("reopen", v1::Review::DECISION_REOPENED, "Take back a decision");

  App* note = cli.InStudy(
      alerts, "note", "Replace an alert's note, and keep its decision",
      [&](const Session& s) { return ReviewAlerts(s, v1::Review::DECISION_UNSPECIFIED, flags); });
  Declare(note, "ALERT", flags.alerts, "Its id, as `alerts` lists it")
      ->expected(1)
      ->allow_extra_args(false);
  Declare(note, "TEXT", flags.note, "What you found or did");
}

void AddAreaWarnings(CommandLine& cli, App* alerts) {
  auto& flags = cli.Keep<WarningFlags>();
  App* warn = cli.InStudy(alerts, "warn", "Warn when an animal is forecast to enter an area",
                          Calling(SetAreaWarning, flags));
  App* unwarn = cli.InStudy(alerts, "unwarn", "Stop warning about an area",
                            Calling(DeleteAreaWarning, flags.area));
  for (App* command : {warn, unwarn}) {
    Declare(command, "AREA", flags.area, "Its name");
  }
  Declare(warn, "--chance N", flags.chance, "The least chance, from 0.01 to 1")
      ->check(CLI::Range(0.01, 1.0));
  Declare(warn, "--days N", flags.days, "How far ahead, up to 60")->check(CLI::Range(1, 60));
  cli.InStudy(alerts, "warnings", "List the areas that have a warning", ListAreaWarnings);
}

void AddAlerts(CommandLine& cli) {
  auto& flags = cli.Keep<AlertFlags>();
  auto& after = cli.Keep<std::optional<int64_t>>();
  const auto list = Calling(ListAlerts, flags);
  App* alerts =
      cli.InStudy(cli.root(), "alerts", "List the animals that need a look, and why", list);
  for (App* command : {alerts, cli.InStudy(alerts, "list", "List the alerts", list)}) {
    cli.WithFormats(cli.WithAsOf(command), "csv");
    DeclareAnimalFilter(command, flags.animals);
    Declare(command, "--all", flags.all, "The whole history");
  }
  AddReviews(cli, alerts);
  App* watch = cli.InStudy(alerts, "watch", "Print alerts and all-clears as they happen",
                           Calling(WatchAlerts, after));
  Declare(watch, "--after N", after, "Start after this sequence number; 0 for all");
  AddAreaWarnings(cli, alerts);
}

void AddNotify(CommandLine& cli) {
  auto& address = cli.Keep<std::string>();
  auto& secret_file = cli.Keep<std::string>();
  App* notify =
      cli.InStudy(cli.root(), "notify", "Send alerts by mail or webhook", ListDestinations);
  cli.InStudy(notify, "list", "List where alerts go, and what has not arrived", ListDestinations);
  App* add = cli.InStudy(notify, "add", "Send new alerts to an address",
                         Calling(AddDestination, address, secret_file));
  Declare(add, "ADDRESS", address, "A mail address or a webhook's URL");
  Declare(add, "--secret-file FILE", secret_file, "Holds a webhook's secret (default: a new one)");
  for (App* command :
       {cli.InStudy(notify, "test", "Send a test message", Calling(TestDestination, address)),
        cli.InStudy(notify, "remove", "Stop sending, and drop what waits",
                    Calling(RemoveDestination, address))}) {
    Declare(command, "DESTINATION", address, "Its address or its id, as `notify` lists it");
  }
}

}  // namespace

void AddAlertCommands(CommandLine& cli) {
  AddAnomalies(cli);
  AddAlerts(cli);
  AddNotify(cli);
}

}  // namespace misa::cli
