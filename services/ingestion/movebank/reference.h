// A Movebank study's animals, tags and deployments.

#ifndef MISA_SERVICES_INGESTION_MOVEBANK_REFERENCE_H_
#define MISA_SERVICES_INGESTION_MOVEBANK_REFERENCE_H_

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "absl/types/span.h"

#include "common/base/status.h"
#include "common/rpc/call.h"
#include "services/ingestion/movebank/client.h"
#include "services/ingestion/movebank/pages.h"

namespace misa::ingestion::movebank {

struct Individual {
  int64_t id = 0;                  // Movebank may give it another.
  std::string name;                // Its local identifier, or else its id.
  std::set<int64_t> sensor_types;  // Those of its tags that give places.
  // Changes when its rows may have changed though none was edited: with its id, its sensors, or the
  // tags and periods of its deployments.
  std::string outfit;
  // As in a file of reference data: one for each deployment, or one for the animal alone.
  std::vector<Entity> reference_rows;
};

// Fails as the client does.
absl::StatusOr<std::vector<Individual>> FetchIndividuals(Client& client, const rpc::Call& call,
                                                         int64_t movebank_id, Consent& consent);

// The individuals' reference rows as a table, whose first row is the header.
std::vector<std::vector<std::string>> ToReferenceTable(absl::Span<const Individual> individuals);

}  // namespace misa::ingestion::movebank

#endif  // MISA_SERVICES_INGESTION_MOVEBANK_REFERENCE_H_
