// The llama-servers that `misa up` runs beside the services.

#ifndef MISA_CLI_UP_LLAMA_SERVER_H_
#define MISA_CLI_UP_LLAMA_SERVER_H_

#include <filesystem>
#include <stop_token>
#include <string>
#include <vector>

#include "cli/up/process.h"
#include "common/base/status.h"

namespace misa::cli {

// Each is "default", a hub's OWNER/NAME[:QUANTISATION], a GGUF file, a folder with one, or "none".
struct ModelFlags {
  std::string llm;
  std::string embedding;  // If empty, it comes from where `llm` does: the hub, or the same folder.
};

// How to run one llama-server, on a socket and with a key of its own.
struct LlamaServer {
  std::string role;  // "LLM" or "embedding".
  std::string model;
  std::filesystem::path socket;
  std::vector<std::string> command;
  Environment environment;
  Environment story_environment;  // What makes the story service use it.
  std::string advice;             // For when it cannot start.

  // Whether it has loaded its model.
  bool IsReady() const;

  // Fails if `process`, which runs `command`, ends first.
  absl::Status WaitUntilLoaded(Process& process, const std::stop_token& give_up) const;
};

// Starts nothing. Fails if a flag names no model of its kind, or if there is no llama-server.
absl::StatusOr<std::vector<LlamaServer>> PlanLlamaServers(const ModelFlags& flags,
                                                          const std::filesystem::path& sockets);

}  // namespace misa::cli

#endif  // MISA_CLI_UP_LLAMA_SERVER_H_
