// `misa evaluate story`.

#ifndef MISA_CLI_COMMANDS_STORY_EVALUATION_H_
#define MISA_CLI_COMMANDS_STORY_EVALUATION_H_

#include <string>
#include <vector>

#include "cli/session.h"
#include "common/base/status.h"

namespace misa::cli {

struct StoryEvaluationFlags {
  std::vector<std::string> sheets;  // Files that `misa story facts --json` wrote.
  int story_count = 10;
  std::string audience = "public";
  std::vector<std::string> writers;  // Each is URL or URL#MODEL.
  std::string llm;                   // As for `misa up`. It is served while the command runs.
  int seed = 0;
};

// With neither a study nor sheets it measures the checker alone, and needs no running MISA.
absl::Status EvaluateStories(const SharedFlags& shared, const StoryEvaluationFlags& flags);

}  // namespace misa::cli

#endif  // MISA_CLI_COMMANDS_STORY_EVALUATION_H_
