#include "services/ingestion/writing/placement.h"

#include <algorithm>
#include <tuple>

namespace misa::ingestion {
namespace {

bool PlacesRows(const DeploymentRecord& deployment) {
  return deployment.from_reference_data && !deployment.tag.empty();
}

int64_t DistanceMs(TimeRange times, int64_t time_ms) {
  if (time_ms < times.start_ms) return times.start_ms - time_ms;
  return time_ms > times.end_ms ? time_ms - times.end_ms : 0;
}

}  // namespace

Placement::Placement(const Draft& draft) {
  const auto note_changes = [&](const AnimalRecord& record) {
    for (const DeploymentRecord& deployment : record.deployments) {
      if (PlacesRows(deployment)) changed_tags_.insert(deployment.tag);
    }
  };
  for (const AnimalDraft& animal : draft.animals) {
    for (const DeploymentRecord& deployment : animal.record.deployments) {
      if (!PlacesRows(deployment)) continue;
      periods_by_tag_[deployment.tag].push_back({deployment.period(), animal.record.id});
    }
    if (animal.stored && animal.stored->deployments == animal.record.deployments) continue;
    note_changes(animal.record);
    if (animal.stored) note_changes(*animal.stored);
  }
  // Where deployments overlap, the later one has the tag.
  for (auto& [tag, periods] : periods_by_tag_) {
    std::ranges::sort(periods, std::greater(), [](const Period& period) {
      return std::tie(period.times.start_ms, period.times.end_ms, period.animal);
    });
  }
}

std::string_view Placement::OwnerOf(const Row& row) const {
  const auto periods = periods_by_tag_.find(row.tag);
  if (periods == periods_by_tag_.end()) return {};
  return std::ranges::min_element(
             periods->second, {},
             [&](const Period& period) { return DistanceMs(period.times, row.time_ms); })
      ->animal;
}

bool Placement::MayTakeRowsFrom(const AnimalDraft& animal) const {
  if (!animal.stored || changed_tags_.empty()) return false;
  return animal.record.is_nobody() ||
         std::ranges::any_of(animal.stored->deployments, [&](const DeploymentRecord& deployment) {
           return changed_tags_.contains(deployment.tag);
         });
}

}  // namespace misa::ingestion
