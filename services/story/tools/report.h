#ifndef MISA_SERVICES_STORY_TOOLS_REPORT_H_
#define MISA_SERVICES_STORY_TOOLS_REPORT_H_

#include <string>
#include <vector>

#include "misa/v1/story_report.pb.h"

namespace misa::story {

std::string EvaluationTables(const v1::StoryEvaluation& evaluation);

// One sentence for each model that is slow, or gave no story for some sheets.
std::vector<std::string> EvaluationWarnings(const v1::StoryEvaluation& evaluation);

}  // namespace misa::story

#endif  // MISA_SERVICES_STORY_TOOLS_REPORT_H_
