#include "services/story/tools/cases.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "re2/re2.h"

#include "services/story/checker/checker.h"

namespace misa::story {
namespace {

using TextPair = std::pair<std::string_view, std::string_view>;

void AddMarkedValues(std::string_view marked, v1::Fact& fact) {
  static const LazyRE2 marked_value = {R"(\[([<>~=]?)([^\]]+)\])"};
  std::string_view mark;
  std::string_view words;
  for (std::string_view rest = marked; RE2::FindAndConsume(&rest, *marked_value, &mark, &words);) {
    v1::FactValue& value = *fact.add_values();
    if (mark == "<") value.set_role(v1::FactValue::ROLE_START);
    if (mark == ">") value.set_role(v1::FactValue::ROLE_END);
    if (mark == "~") value.set_role(v1::FactValue::ROLE_VIA);
    if (mark == "=") {
      value.set_name(words);
    } else if (absl::ascii_isdigit(words.back())) {
      value.set_date(words);
    } else {
      value.set_place(words);
    }
  }
  fact.set_text(marked);
  RE2::GlobalReplace(fact.mutable_text(), *marked_value, "\\2");
}

bool AddLine(std::string_view line, std::vector<CaseSheet>& sheets) {
  const std::vector<std::string_view> parts = absl::StrSplit(line, absl::MaxSplits(' ', 2));
  if (parts.size() < 3) return false;
  if (parts[0] == "sheet") {
    v1::FactSheet& sheet = sheets.emplace_back().sheet;
    sheet.set_animal(parts[1]);
    sheet.set_species(parts[2]);
    return true;
  }
  if (sheets.empty()) return false;
  if (v1::Fact::Topic topic; v1::Fact::Topic_Parse(absl::StrCat("TOPIC_", parts[1]), &topic)) {
    const TextPair text_and_passage = absl::StrSplit(parts[2], absl::MaxSplits(" | ", 1));
    v1::Fact& fact = *sheets.back().sheet.add_facts();
    fact.set_id(parts[0]);
    fact.set_topic(topic);
    fact.set_forecast(topic == v1::Fact::TOPIC_FORECAST);
    fact.set_passage(text_and_passage.second);
    AddMarkedValues(text_and_passage.first, fact);
    return true;
  }
  Case& entry = sheets.back().cases.emplace_back(Case{std::string(parts[0])});
  entry.sentence.set_text(parts[2]);
  for (const std::string_view id : absl::StrSplit(parts[1], ',')) {
    // A slip here would count as an error caught.
    const auto& facts = sheets.back().sheet.facts();
    if (std::ranges::find(facts, id, &v1::Fact::id) == facts.end()) return false;
    entry.sentence.add_fact_ids(id);
  }
  return true;
}

v1::CheckerScore::Row& RowFor(const std::string& label, v1::CheckerScore& score) {
  const auto row = std::ranges::find(*score.mutable_rows(), label, &v1::CheckerScore::Row::label);
  if (row != score.mutable_rows()->end()) return *row;
  score.add_rows()->set_label(label);
  return *score.mutable_rows()->rbegin();
}

}  // namespace

std::string_view TuningCases() {
  return
#include "tuning.inc"
      ;
}

std::string_view HeldOutCases() {
  return
#include "held_out.inc"
      ;
}

absl::StatusOr<std::vector<CaseSheet>> ParseCases(std::string_view text) {
  std::vector<CaseSheet> sheets;
  for (const std::string_view line : absl::StrSplit(text, '\n', absl::SkipWhitespace())) {
    if (!line.starts_with('#') && !AddLine(line, sheets)) {
      return InvalidArgument("CASE_MALFORMED", absl::StrCat("Not a sheet, fact or case: ", line));
    }
  }
  return sheets;
}

v1::CheckerScore ScoreChecker(std::string_view name, std::span<const CaseSheet> sheets) {
  v1::CheckerScore score;
  score.set_name(name);
  for (const CaseSheet& sheet : sheets) {
    const checker::Checker checker(sheet.sheet);
    for (const Case& entry : sheet.cases) {
      // As in a story, where a sentence gets a second chance with the facts that fit it best.
      const v1::Sentence judged = checker.Judge(entry.sentence);
      v1::CheckerScore::Row& row = RowFor(entry.label, score);
      row.set_sentence_count(row.sentence_count() + 1);
      if (judged.objections().empty() == (entry.label == kTrueLabel)) {
        row.set_right_count(row.right_count() + 1);
      } else {
        *row.add_misjudged() = judged;
      }
    }
  }
  return score;
}

}  // namespace misa::story
