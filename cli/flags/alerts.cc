// The commands about anomalies, alerts and field packs.

#include "cli/commands/alerts.h"

#include "cli/flags/command_line.h"

namespace misa::cli {
namespace {

void AddAnomalies(CommandLine& cli) {
  auto& animal = cli.Keep<std::string>();
  auto& limit = cli.Keep<int>();
  App* anomalies =
      cli.WithView(cli.InStudy(cli.root(), "anomalies", "Show what is unusual in an animal's track",
                               [&](const Session& s) { return DetectAnomalies(s, animal); }));
  anomalies->add_option("--animal", animal, "The animal's id")->check(CheckText);
  App* seasons = cli.WithView(
      cli.InStudy(anomalies, "seasons", "Rank the finished seasons, the most unusual first",
                  [&](const Session& s) { return RankSeasons(s, animal, limit); }));
  seasons->add_option("--animal", animal, "Only this animal's")->check(CheckText);
  seasons->add_option("--limit", limit, "At most so many")->check(CLI::PositiveNumber);
}

void AddReviews(CommandLine& cli, App* alerts) {
  auto& flags = cli.Keep<ReviewFlags>();
  const auto add = [&](const std::string& name, const std::string& decision,
                       const std::string& help) {
    App* command = cli.InStudy(alerts, name, help, [&flags, decision](const Session& s) {
      return ReviewAlerts(s, decision, flags);
    });
    command->add_option("ID", flags.alerts, "As `misa alerts` lists it")
        ->required()
        ->check(CheckText);
    command->add_option("--note", flags.note, "What you found or did")->check(CheckText);
    return command;
  };
  add("acknowledge", "acknowledged", "Say that someone is seeing to alerts");
  add("dismiss", "dismissed", "Take alerts off the list");
  add("reopen", "unspecified", "Take back a decision");
  App* fate = add("fate", "resolved", "Record what became of the animal or its tag");
  fate->get_option("ID")->expected(1)->allow_extra_args(false);
  fate->add_option("FATE", flags.fate, "alive, dead, tag-dropped, tag-failed, captured or lost")
      ->required()
      ->check(CLI::IsMember({"alive", "dead", "tag-dropped", "tag-failed", "captured", "lost"}));
}

void AddAlerts(CommandLine& cli) {
  auto& flags = cli.Keep<AlertFlags>();
  auto& after = cli.Keep<std::optional<int64_t>>();
  auto& warning = cli.Keep<WarningFlags>();
  const auto list = [&](const Session& s) { return ListAlerts(s, flags); };
  App* alerts =
      cli.InStudy(cli.root(), "alerts", "List the animals that need a look, and why", list);
  for (App* command : {alerts, cli.InStudy(alerts, "list", "List the alerts", list)}) {
    cli.WithView(command)->add_flag("--all", flags.all, "The whole history");
    command->add_flag("--csv", flags.csv, "Print CSV")->excludes("--json");
    command->add_option("--animal", flags.animal, "Only this animal's")->check(CheckText);
  }
  AddReviews(cli, alerts);
  cli.InStudy(alerts, "watch", "Print alerts and all-clears as they happen",
              [&](const Session& s) { return WatchAlerts(s, after); })
      ->add_option("--after", after, "Start after this sequence number; 0 for all");

  App* warn = cli.InStudy(alerts, "warn", "Warn when an animal is forecast to enter an area",
                          [&](const Session& s) { return SetAreaWarning(s, warning); });
  warn->add_option("--area", warning.area, "The area's name")->required()->check(CheckText);
  warn->add_option("--chance", warning.chance, "The least chance, from 0.01 to 1")
      ->capture_default_str();
  warn->add_option("--days", warning.days, "Within so many days, up to 60")->capture_default_str();
  warn->add_flag("--off", warning.off, "Warn no more");
  cli.InStudy(alerts, "warnings", "List the areas that have a warning", ListAreaWarnings);
}

void AddNotify(CommandLine& cli) {
  auto& address = cli.Keep<std::string>();
  auto& secret_file = cli.Keep<std::string>();
  auto& id = cli.Keep<std::string>();
  App* notify =
      cli.InStudy(cli.root(), "notify", "Send alerts by mail or webhook", ListDestinations);
  cli.InStudy(notify, "list", "List where alerts go, and what has not arrived", ListDestinations);
  App* add = cli.InStudy(notify, "add", "Send new alerts to an address",
                         [&](const Session& s) { return AddDestination(s, address, secret_file); });
  add->add_option("ADDRESS", address, "A mail address or a webhook's URL")
      ->required()
      ->check(CheckText);
  add->add_option("--secret-file", secret_file, "Holds a webhook's secret (default: a new one)");
  for (App* command : {cli.InStudy(notify, "test", "Send a test message",
                                   [&](const Session& s) { return TestDestination(s, id); }),
                       cli.InStudy(notify, "remove", "Stop sending, and drop what waits",
                                   [&](const Session& s) { return RemoveDestination(s, id); })}) {
    command->add_option("DESTINATION", id, "As `misa notify` lists it")
        ->required()
        ->check(CheckText);
  }
}

void AddFieldPacks(CommandLine& cli) {
  auto& path = cli.Keep<std::string>();
  App* field = cli.root()->get_subcommand("field");
  App* pack =
      cli.InStudy(field, "pack", "Write the file with which a laptop raises a study's alerts",
                  [&](const Session& s) { return WriteFieldPack(s, path); });
  pack->remove_option(pack->get_option("--json"));
  pack->add_option("FILE,-o,--output", path, "Where to write it (default: STUDY.misapack)");
  App* load = cli.Client(field, "load", "Load such a file into this MISA",
                         [&](const Session& s) { return LoadFieldPack(s, path).status(); });
  load->add_option("FILE", path)->required();
  load->add_option("--study", cli.shared().study, "Its name here (default: the pack's)")
      ->check(CheckText);
}

}  // namespace

void AddAlertCommands(CommandLine& cli) {
  AddAnomalies(cli);
  AddAlerts(cli);
  AddNotify(cli);
  AddFieldPacks(cli);
}

}  // namespace misa::cli
