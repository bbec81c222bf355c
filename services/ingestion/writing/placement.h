#ifndef MISA_SERVICES_INGESTION_WRITING_PLACEMENT_H_
#define MISA_SERVICES_INGESTION_WRITING_PLACEMENT_H_

#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"

#include "services/ingestion/writing/draft.h"

namespace misa::ingestion {

// Says which animal a row belongs to when it names only a tag.
//
// Only reference data count. The open deployments that MISA makes would claim the rows from before
// a tag was put on, which may show somebody's home.
class Placement {
 public:
  // Takes the deployments as they are in `draft` now.
  explicit Placement(const Draft& draft);

  bool empty() const { return periods_by_tag_.empty(); }

  // The animal of the tag's deployment that is nearest in time, or else the empty id of nobody.
  std::string_view OwnerOf(const Row& row) const;

  bool BelongsElsewhere(const Row& row, const AnimalRecord& holder) const {
    return row.placed_by_tag && OwnerOf(row) != holder.id;
  }

  // Whether the draft's changes may have given some of this animal's stored rows to another.
  bool MayTakeRowsFrom(const AnimalDraft& animal) const;

 private:
  struct Period {
    TimeRange times;
    std::string animal;
  };

  absl::flat_hash_map<std::string, std::vector<Period>> periods_by_tag_;
  absl::flat_hash_set<std::string> changed_tags_;
};

}  // namespace misa::ingestion

#endif  // MISA_SERVICES_INGESTION_WRITING_PLACEMENT_H_
