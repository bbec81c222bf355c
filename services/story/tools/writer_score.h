#ifndef MISA_SERVICES_STORY_TOOLS_WRITER_SCORE_H_
#define MISA_SERVICES_STORY_TOOLS_WRITER_SCORE_H_

#include <span>

#include "common/base/progress.h"
#include "common/base/status.h"
#include "misa/v1/story_report.pb.h"
#include "services/story/llm/chat.h"

namespace misa::story {

// Has `model`, or the template if it is null, write one story for each sheet. Fails if the first
// finds the model's server down or its settings wrong.
absl::StatusOr<v1::WriterScore> ScoreWriter(std::span<const v1::FactSheet> sheets,
                                            const ChatClient* model, int seed,
                                            const Progress& progress);

}  // namespace misa::story

#endif  // MISA_SERVICES_STORY_TOOLS_WRITER_SCORE_H_
