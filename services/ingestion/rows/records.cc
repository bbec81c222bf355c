#include "services/ingestion/rows/records.h"

namespace misa::ingestion {

void AnimalRecord::SetTaxon(std::string_view name, TaxonSource source) {
  if (source < taxon_source) return;
  taxon = name;
  taxon_source = source;
}

void AnimalRecord::EnsureDeployment(std::string_view tag) {
  if (is_nobody()) return;
  for (const DeploymentRecord& deployment : deployments) {
    if (deployment.MayBeOfTag(tag)) return;
  }
  deployments.push_back({.tag = std::string(tag)});
}

void Totals::Add(const Row& row) {
  if (row.is_usable()) {
    ++fix_count;
    fix_times.Include(row.time_ms);
  } else {
    ++set_aside_count;
  }
}

void Totals::Add(const Totals& other) {
  fix_count += other.fix_count;
  set_aside_count += other.set_aside_count;
  fix_times.Include(other.fix_times);
}

}  // namespace misa::ingestion
