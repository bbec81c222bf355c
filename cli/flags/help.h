// How CLI11 words help and usage errors.

#ifndef MISA_CLI_FLAGS_HELP_H_
#define MISA_CLI_FLAGS_HELP_H_

#include <string>

#include "absl/strings/str_cat.h"

#include "CLI/CLI.hpp"
#include "common/console/format.h"

namespace misa::cli {

// Shows a flag's default and whether it is required, and leaves out its type and its rules.
class HelpFormatter : public CLI::Formatter {
 public:
  std::string make_option_opts(const CLI::Option* option) const override {
    return option->nonpositional() && option->get_type_size() > 0 && option->get_expected_max() > 0
               ? " VALUE"
               : "";
  }

  std::string make_option_desc(const CLI::Option* option) const override {
    const std::string fallback = option->get_expected_max() > 0 ? option->get_default_str() : "";
    return absl::StrCat(option->get_description(), option->get_required() ? " (required)" : "",
                        fallback.empty() ? "" : " (default " + fallback + ")");
  }
};

// Where a command is missing or misspelt, CLI11 would say only that one is required.
inline std::string UsageError(const CLI::App* app, const CLI::Error& error) {
  std::string words = app->get_name();
  while (!app->get_subcommands().empty()) {
    app = app->get_subcommands().front();
    absl::StrAppend(&words, " ", app->get_name());
  }
  std::string cause = error.what();
  if (app->get_require_subcommand_min() > 0) {
    cause = absl::StrCat("`", words, "` must be followed by one of:");
    for (const CLI::App* command : app->get_subcommands({})) cause += " " + command->get_name();
  }
  return console::Printable(absl::StrCat("misa: ", cause, "\nSee `", words, " --help`.\n"));
}

}  // namespace misa::cli

#endif  // MISA_CLI_FLAGS_HELP_H_
