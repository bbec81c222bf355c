// The catalogue: all that a study holds besides rows.

#ifndef MISA_SERVICES_INGESTION_ROWS_RECORDS_H_
#define MISA_SERVICES_INGESTION_ROWS_RECORDS_H_

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "common/track/seasons.h"
#include "services/ingestion/rows/row.h"

namespace misa::ingestion {

// Cells of reference data, by column name.
using Attributes = std::map<std::string, std::string>;

struct StudyRecord {
  bool operator==(const StudyRecord&) const = default;

  std::string id;
  std::string name;
  int64_t revision = 0;  // 0 until it is stored.
  int64_t create_time_ms = 0;
  bool simulated = false;
  double max_speed_kmh = 0;  // 0 leaves the limit to each animal's taxon.
  int public_delay_days = 14;
  double public_grid_degrees = 0.1;
  std::vector<std::string> columns;  // Names the column numbers in rows' cells. It only grows.
  SeasonScales season_scales;
  int64_t area_revision = 0;
  bool published = false;
  std::string citation;
  std::string license;
};

struct DeploymentRecord {
  TimeRange period() const {
    return {trimmed_start_ms.value_or(stated_period.start_ms),
            trimmed_end_ms.value_or(stated_period.end_ms)};
  }
  // An unknown tag, on either side, may be any tag.
  bool MayBeOfTag(std::string_view other) const {
    return tag.empty() || other.empty() || tag == other;
  }
  bool operator==(const DeploymentRecord&) const = default;

  std::string id;  // If empty, one is chosen when it is stored.
  std::string tag;
  bool from_reference_data = false;  // Otherwise MISA made it for the rows of an animal and a tag.
  TimeRange stated_period = TimeRange::All();
  std::optional<int64_t> trimmed_start_ms;  // A user's bounds. Imports leave them alone.
  std::optional<int64_t> trimmed_end_ms;
  Attributes attributes;
};

// Who named an animal's taxon. None overrules a higher one. The numbers are stored.
enum class TaxonSource { kTracks = 0, kReferenceData = 1, kUser = 2 };

struct AnimalRecord {
  // Each study may have one record with an empty id, which holds the rows of no animal.
  bool is_nobody() const { return id.empty(); }

  // Does nothing if a higher source has spoken.
  void SetTaxon(std::string_view name, TaxonSource source);

  // Adds an open deployment, unless one may already be of that tag.
  void EnsureDeployment(std::string_view tag);

  bool operator==(const AnimalRecord&) const = default;

  std::string uid;
  std::string id;
  std::set<std::string> former_ids;  // Rows that use one of these still come here.
  std::string taxon;
  TaxonSource taxon_source = TaxonSource::kTracks;
  bool excluded_from_training = false;
  Attributes attributes;
  std::vector<DeploymentRecord> deployments;
};

// What some rows add up to.
struct Totals {
  void Add(const Row& row);
  void Add(const Totals& other);
  bool operator==(const Totals&) const = default;

  int64_t fix_count = 0;
  int64_t set_aside_count = 0;
  TimeRange fix_times;
};

}  // namespace misa::ingestion

#endif  // MISA_SERVICES_INGESTION_ROWS_RECORDS_H_
