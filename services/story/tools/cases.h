// Sentences with known verdicts, on which the checker is measured.

#ifndef MISA_SERVICES_STORY_TOOLS_CASES_H_
#define MISA_SERVICES_STORY_TOOLS_CASES_H_

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/status.h"
#include "misa/v1/facts.pb.h"
#include "misa/v1/story_report.pb.h"

namespace misa::story {

inline constexpr char kTrueLabel[] = "true";

struct Case {
  std::string label;  // kTrueLabel, or the kind of error.
  v1::Sentence sentence;
};

struct CaseSheet {
  v1::FactSheet sheet;
  std::vector<Case> cases;
};

// The sets in the folder `cases`, whose tuning.txt describes their form.
std::string_view TuningCases();
std::string_view HeldOutCases();

absl::StatusOr<std::vector<CaseSheet>> ParseCases(std::string_view text);

v1::CheckerScore ScoreChecker(std::string_view name, std::span<const CaseSheet> sheets);

}  // namespace misa::story

#endif  // MISA_SERVICES_STORY_TOOLS_CASES_H_
