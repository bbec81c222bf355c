// Finds the model that a flag of `misa up` names.

#ifndef MISA_CLI_UP_MODEL_SOURCE_H_
#define MISA_CLI_UP_MODEL_SOURCE_H_

#include <filesystem>
#include <string>
#include <vector>

#include "common/base/status.h"

namespace misa::cli {

enum class ModelKind { kChat, kEmbedding };

struct ModelSource {
  std::string name;            // What cards record. For a hub's model, what to ask the hub for.
  std::filesystem::path file;  // Empty for a hub's model.
};

// "--llm" or "--embedding-model".
std::string FlagOf(ModelKind kind);

// The GGUF models of one kind in a folder, by name. A split model counts by its first part.
std::vector<std::filesystem::path> ListModelFiles(const std::filesystem::path& folder,
                                                  ModelKind kind);

// What is on disk wins over a hub's name. It does not ask the hub.
absl::StatusOr<ModelSource> FindModelSource(const std::string& flag_value, ModelKind kind);

}  // namespace misa::cli

#endif  // MISA_CLI_UP_MODEL_SOURCE_H_
