// Declares the misa command's flags. The commands themselves know nothing of the flag parser.

#ifndef MISA_CLI_FLAGS_COMMAND_LINE_H_
#define MISA_CLI_FLAGS_COMMAND_LINE_H_

#include <any>
#include <deque>
#include <functional>
#include <string>

#include "CLI/CLI.hpp"
#include "cli/commands/commands.h"
#include "cli/session.h"
#include "common/base/status.h"

namespace misa::cli {

using CLI::App;

class CommandLine {
 public:
  using Action = std::function<absl::Status()>;
  using ClientAction = std::function<absl::Status(const Session&)>;

  CommandLine();

  // Parses the arguments, runs the command that they name, and returns the exit code.
  int Run(int argc, char** argv);

  // A place for flags' values that lives as long as this object, so that actions may refer to it.
  template <typename Flags>
  Flags& Keep() {
    return kept_.emplace_back().emplace<Flags>();
  }

  App* Command(App* parent, const std::string& name, const std::string& help, Action action);

  // A command that calls the gateway.
  App* Client(App* parent, const std::string& name, const std::string& help, ClientAction action);

  // A command about one study.
  App* InStudy(App* parent, const std::string& name, const std::string& help, ClientAction action);

  // A group of commands that needs one of them to be named.
  App* Group(const std::string& name, const std::string& help);

  // Adds --as-of and --public.
  App* WithView(App* command);

  App* root() { return &app_; }
  SharedFlags& shared() { return shared_; }

 private:
  App app_;
  Action action_;
  SharedFlags shared_;
  std::deque<std::any> kept_;
};

// A check for a flag whose value travels in a proto, whose text must be UTF-8.
std::string CheckText(const std::string& text);

// Adds a required --animal.
App* WithAnimal(std::string& animal, App* command);

// For a kind of model, once AddModelCommands() has made the groups.
App* AddTrainCommand(CommandLine& cli, const std::string& kind, TrainFlags& flags);
App* AddEvaluateCommand(CommandLine& cli, const std::string& kind, const std::string& help,
                        EvaluateFlags& flags);

// One for each file of this folder.
void AddDataCommands(CommandLine& cli);
void AddExportCommands(CommandLine& cli);  // AddDataCommands() calls it.
void AddModelCommands(CommandLine& cli);
void AddPlaceCommands(CommandLine& cli);
void AddAlertCommands(CommandLine& cli);  // Adds to a group of AddPlaceCommands().
void AddSharingCommands(CommandLine& cli);
void AddMovebankCommands(CommandLine& cli);
void AddLayerCommands(CommandLine& cli);
void AddHabitatCommands(CommandLine& cli);  // Adds to groups of AddModelCommands().
void AddMemoryCommands(CommandLine& cli);   // So does this.
void AddBriefingCommands(CommandLine& cli);
void AddStoryCommands(CommandLine& cli);
void AddOperationCommands(CommandLine& cli);

}  // namespace misa::cli

#endif  // MISA_CLI_FLAGS_COMMAND_LINE_H_
