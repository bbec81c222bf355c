// `misa similar` and `misa memory`.

#ifndef MISA_CLI_COMMANDS_MEMORY_H_
#define MISA_CLI_COMMANDS_MEMORY_H_

#include <optional>
#include <string>
#include <vector>

#include "cli/session.h"
#include "common/base/status.h"

namespace misa::cli {

struct SimilarFlags {
  std::string animal;
  std::string on;
  std::string before;
  bool include_later = false;
  bool own = false;
  bool others = false;
  int count = 5;
  bool geojson = false;
};

absl::Status FindSimilar(const Session& session, const SimilarFlags& flags);

// The animal, the labels and the period describe a memory that is stored, and otherwise filter.
struct MemoryFlags {
  std::string collection;
  std::string key;
  std::vector<float> vector;
  std::string animal;
  std::vector<std::string> labels;  // "NAME=VALUE".
  std::string from;
  std::string to;
  std::string place;  // "LATITUDE,LONGITUDE,RADIUS_KM".

  std::string file;  // A line of JSON for each memory, or "-" for standard input.
  std::string content;
  std::string known;
  bool publish = false;

  int count = 10;
  std::optional<double> min_similarity;
  bool all = false;
  bool yes = false;
};

absl::Status ListCollections(const Session& session);
absl::Status StoreMemories(const Session& session, const MemoryFlags& flags);
absl::Status RecallMemories(const Session& session, const MemoryFlags& flags);
absl::Status ListMemories(const Session& session, const MemoryFlags& flags);
absl::Status ForgetMemories(const Session& session, const MemoryFlags& flags);

// Runs a tool of the memory service that fills a store of its own. Ctrl-C still removes that.
absl::Status RunWithScratchStore(std::vector<std::string> arguments, bool json);

}  // namespace misa::cli

#endif  // MISA_CLI_COMMANDS_MEMORY_H_
