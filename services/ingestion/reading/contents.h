// All that the files of one import hold. It is read without a look at any study.

#ifndef MISA_SERVICES_INGESTION_READING_CONTENTS_H_
#define MISA_SERVICES_INGESTION_READING_CONTENTS_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"

#include "services/ingestion/reading/spool.h"
#include "services/ingestion/reading/table.h"
#include "services/ingestion/rows/records.h"

namespace misa::ingestion {

// For an import's pairs of an animal and a tag, and for its rows of reference data.
inline constexpr int kMaxDeploymentCount = 100'000;

inline constexpr size_t kMaxWarningCount = 100;  // Of those that may come once for each table.

struct TrackedAnimal {
  std::string taxon;
  absl::flat_hash_set<std::string> tags;       // An empty one stands for rows with no tag.
  absl::flat_hash_set<std::string> namesakes;  // The files that it is named after.
};

// One row of reference data. It has an animal, a tag or both.
struct ReferenceRow {
  std::string animal;
  std::string taxon;
  Attributes animal_attributes;
  Attributes tag_attributes;
  DeploymentRecord deployment;  // Its id may be empty.
};

struct Contents {
  Spool spool;  // The rows of tracks, under their animals' ids. Those of no animal are under "".
  int64_t row_count = 0;
  int deployment_count = 0;
  absl::flat_hash_map<std::string, TrackedAnimal> animals;
  std::vector<std::string> columns;            // Names the column numbers in the rows' cells.
  std::vector<std::vector<int>> file_columns;  // Those numbers, for each file of tracks.
  std::vector<ReferenceRow> reference_rows;
  int64_t skipped_row_count = 0;  // Not in `row_count`.
  std::vector<TableReport> tables;
  std::vector<std::string> warnings;
};

}  // namespace misa::ingestion

#endif  // MISA_SERVICES_INGESTION_READING_CONTENTS_H_
