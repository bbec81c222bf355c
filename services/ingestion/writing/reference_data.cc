#include "services/ingestion/writing/reference_data.h"

#include <algorithm>
#include <map>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"

namespace misa::ingestion {
namespace {

using Ids = absl::flat_hash_set<std::string>;

void Overwrite(const Attributes& updates, Attributes& attributes) {
  for (const auto& [name, value] : updates) attributes[name] = value;
}

bool DescribesDeployment(const ReferenceRow& row) {
  const DeploymentRecord& deployment = row.deployment;
  return !row.animal.empty() && (!deployment.id.empty() || !deployment.tag.empty() ||
                                 deployment.stated_period != TimeRange::All());
}

// The row's own id, or one made of its animal and tag, with a number if `taken` has it already.
std::string ChooseId(const ReferenceRow& row, Ids& taken) {
  std::string stem = row.deployment.id;
  if (stem.empty()) {
    stem =
        row.deployment.tag.empty() ? row.animal : absl::StrCat(row.animal, "-", row.deployment.tag);
  }
  std::string id = stem;
  for (int number = 2; !taken.insert(id).second; ++number) id = absl::StrCat(stem, "-", number);
  return id;
}

// Returns whether `update` replaces `old`, and if so gives it the old one's trims.
bool TakeOver(const DeploymentRecord& old, const Ids& new_ids, DeploymentRecord& update) {
  if (old.id == update.id && old.from_reference_data) {
    update.trimmed_start_ms = old.trimmed_start_ms;
    update.trimmed_end_ms = old.trimmed_end_ms;
    return true;
  }
  const bool restated = old.from_reference_data && new_ids.contains(old.id);
  const TimeRange stated = update.stated_period;
  if (restated || !old.MayBeOfTag(update.tag) || old.stated_period.Intersect(stated).empty()) {
    return false;
  }
  if (old.trimmed_start_ms > stated.start_ms) update.trimmed_start_ms = old.trimmed_start_ms;
  if (old.trimmed_end_ms.value_or(stated.end_ms) < stated.end_ms) {
    update.trimmed_end_ms = old.trimmed_end_ms;
  }
  return true;
}

void ReplaceDeployments(std::vector<DeploymentRecord> updates, const Ids& new_ids,
                        AnimalRecord& animal) {
  std::vector<DeploymentRecord> kept;
  for (const DeploymentRecord& old : animal.deployments) {
    bool replaced = false;
    for (DeploymentRecord& update : updates) replaced |= TakeOver(old, new_ids, update);
    if (replaced) continue;
    if (!new_ids.contains(old.id)) {
      kept.push_back(old);
    } else if (!old.from_reference_data) {
      kept.emplace_back(old).id.clear();  // It gives up its id, and gets another when it is stored.
    }
  }
  // In the order in which they are loaded, so that the same data give an equal record.
  kept.insert(kept.end(), updates.begin(), updates.end());
  std::ranges::sort(kept, {}, &DeploymentRecord::id);
  animal.deployments = std::move(kept);
}

}  // namespace

int ApplyReferenceData(absl::Span<const ReferenceRow> rows, Draft& draft) {
  Ids new_ids;
  std::map<std::string, std::vector<DeploymentRecord>> updates_by_animal;
  for (const ReferenceRow& row : rows) {
    if (!row.deployment.tag.empty()) Overwrite(row.tag_attributes, draft.tags[row.deployment.tag]);
    if (row.animal.empty()) continue;
    AnimalRecord& animal = draft.FindOrAddAnimal(row.animal).record;
    if (!row.taxon.empty()) animal.SetTaxon(row.taxon, TaxonSource::kReferenceData);
    Overwrite(row.animal_attributes, animal.attributes);
    if (!DescribesDeployment(row)) continue;
    std::vector<DeploymentRecord>& updates = updates_by_animal[animal.id];
    const bool is_repeat = std::ranges::any_of(updates, [&](const DeploymentRecord& earlier) {
      return earlier.tag == row.deployment.tag &&
             earlier.stated_period == row.deployment.stated_period;
    });
    if (!is_repeat) updates.emplace_back(row.deployment).id = ChooseId(row, new_ids);
  }
  if (new_ids.empty()) return 0;
  for (AnimalDraft& animal : draft.animals) {
    ReplaceDeployments(updates_by_animal[animal.record.id], new_ids, animal.record);
  }
  return static_cast<int>(new_ids.size());
}

}  // namespace misa::ingestion
