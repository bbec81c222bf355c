#include "cli/flags/command_line.h"

#include <memory>
#include <utility>

#include "cli/commands/tokens.h"
#include "cli/flags/help.h"
#include "common/base/settings.h"
#include "common/base/text.h"
#include "common/console/format.h"
#include "common/server/config.h"

namespace misa::cli {
namespace {

constexpr int kUsageExitCode = 2;

}  // namespace

CommandLine::CommandLine()
    : app_("MISA forecasts the routes of tracked animals, and tells which need a look.",
           TextSetting("MISA_COMMAND", "misa")) {
  app_.set_version_flag("--version", "misa " MISA_VERSION);
  app_.require_subcommand(1);
  app_.formatter(std::make_shared<HelpFormatter>())->failure_message(UsageError);
  app_.footer("Commands find the server through MISA_ADDRESS (default 127.0.0.1:50051).");
}

int CommandLine::Run(int argc, char** argv) {
  try {
    if (argc == 1) throw CLI::CallForHelp();
    app_.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app_.exit(error) == 0 ? 0 : kUsageExitCode;
  }
  // A token that is given for one command wins over the owner's, which a container sets for all.
  if (!TextSetting("MISA_TOKEN").empty()) SetVariable("MISA_TOKEN_FILE", std::nullopt);
  return console::Conclude(action_());
}

App* CommandLine::Command(App* parent, const std::string& name, const std::string& help,
                          Action action) {
  App* command = parent->add_subcommand(name, help);
  command->require_subcommand(0, 1);
  // The innermost command that was named sets the action, since its callback runs first.
  command->callback([this, action = std::move(action)] {
    if (!action_) action_ = action;
  });
  return command;
}

App* CommandLine::Client(App* parent, const std::string& name, const std::string& help,
                         ClientAction action) {
  App* command = Command(parent, name, help, [this, action = std::move(action)]() -> absl::Status {
    ABSL_ASSIGN_OR_RETURN(const Session session, Session::Open(shared_));
    WarnIfOnlyPublic(session);
    return action(session);
  });
  command->add_flag("--json", shared_.json, "Print JSON");
  return command;
}

App* CommandLine::InStudy(App* parent, const std::string& name, const std::string& help,
                          ClientAction action) {
  App* command = Client(parent, name, help, std::move(action));
  command->add_option("--study", shared_.study, "The study; not needed if there is only one")
      ->check(CheckText);
  return command;
}

App* CommandLine::Group(const std::string& name, const std::string& help) {
  return app_.add_subcommand(name, help)->require_subcommand(1);
}

App* CommandLine::WithView(App* command) {
  command->add_option("--as-of", shared_.as_of, "Use no fix after this time, or after this day")
      ->check(CheckText);
  command->add_flag("--public", shared_.is_public, "Use the delayed and rounded public view");
  return command;
}

std::string CheckText(const std::string& text) {
  if (text.empty()) return "it is empty";
  return ToValidUtf8(text) == text ? "" : "it is not UTF-8";
}

App* WithAnimal(std::string& animal, App* command) {
  command->add_option("--animal", animal, "The animal's id")->required()->check(CheckText);
  return command;
}

}  // namespace misa::cli
