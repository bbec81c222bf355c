#include "services/ingestion/writing/warnings.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

#include "services/ingestion/rows/text.h"

namespace misa::ingestion {
namespace {

constexpr size_t kMaxNamedAnimals = 3;

struct Topic {
  Occurrences Tally::* occurrences;
  std::string_view what;
  std::string_view advice;
};

constexpr auto kTopics = std::to_array<Topic>({
    {&Tally::conflicts, "Duplicates in another place than the fix that was kept",
     "MISA keeps the most accurate, then the fullest, then the first."},
    {&Tally::jumps, "Fixes set aside as impossible jumps",
     "If any is real, restore it or raise the speed limit."},
    {&Tally::kept_too_fast, "Steps over the speed limit that were kept",
     "The track carries on from the far place. If that is wrong, hide those fixes or trim the "
     "deployment."},
});

void AddTopic(const Draft& draft, const Topic& topic, std::vector<std::string>& warnings) {
  std::vector<std::pair<Occurrences, std::string_view>> found;
  int64_t total = 0;
  for (const AnimalDraft& animal : draft.animals) {
    const Occurrences& occurrences = animal.tally.*topic.occurrences;
    if (occurrences.count > 0) found.emplace_back(occurrences, animal.record.id);
    total += occurrences.count;
  }
  if (found.empty()) return;
  std::ranges::sort(found, {},
                    [](const auto& entry) { return std::pair(-entry.first.count, entry.second); });
  std::vector<std::string> parts;
  for (const auto& [occurrences, id] : absl::MakeSpan(found).subspan(0, kMaxNamedAnimals)) {
    parts.push_back(absl::StrCat(occurrences.count, " of ", Quoted(id), " from ",
                                 FormatTime(occurrences.first_ms)));
  }
  if (found.size() > parts.size()) {
    parts.push_back(absl::StrCat("the rest among ", found.size() - parts.size(), " more"));
  }
  warnings.push_back(
      absl::StrCat(topic.what, ": ", total, " (", absl::StrJoin(parts, "; "), "). ", topic.advice));
}

}  // namespace

void AddWarnings(const Draft& draft, std::vector<std::string>& warnings) {
  for (const Topic& topic : kTopics) AddTopic(draft, topic, warnings);
  int64_t unowned_count = 0;
  int64_t now_usable_count = 0;
  int64_t now_set_aside_count = 0;
  for (const AnimalDraft& animal : draft.animals) {
    unowned_count += animal.tally.arrivals[static_cast<int>(Verdict::kNoAnimal)];
    now_usable_count += animal.tally.now_usable_count;
    now_set_aside_count += animal.tally.now_set_aside_count;
  }
  if (unowned_count > 0) {
    warnings.push_back(absl::StrCat("Rows that name no animal: ", unowned_count,
                                    ". Import reference data to give them animals by their tags."));
  }
  if (now_usable_count > 0 || now_set_aside_count > 0) {
    warnings.push_back(absl::StrCat("Of the rows that the study already had, ", now_set_aside_count,
                                    " became set aside and ", now_usable_count, " became usable."));
  }
}

}  // namespace misa::ingestion
