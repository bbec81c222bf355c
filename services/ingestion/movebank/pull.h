#ifndef MISA_SERVICES_INGESTION_MOVEBANK_PULL_H_
#define MISA_SERVICES_INGESTION_MOVEBANK_PULL_H_

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "absl/time/time.h"

#include "common/base/status.h"
#include "common/rpc/call.h"
#include "common/storage/database.h"
#include "services/ingestion/movebank/client.h"
#include "services/ingestion/movebank/links.h"
#include "services/ingestion/movebank/reference.h"
#include "services/ingestion/reading/contents.h"
#include "services/ingestion/writing/editor.h"

namespace misa::ingestion::movebank {

// One sync of one study. Each step is an import of its own, which is noted in the link once it is
// stored. So wherever a sync stops, the next one repeats at most that step, which changes nothing.
class Pull {
 public:
  // The references must outlive it. `call` must be cancelled once the link no longer holds, or a
  // deleted study would be made again.
  Pull(storage::Database& database, Editor& editor, Client& client, const rpc::Call& call,
       Link link);

  // Call it once. An error about one animal alone is returned after the others have been pulled.
  absl::Status Run();

  // The terms that Movebank wanted accepted, if that is why Run() failed.
  const std::optional<v1::MovebankTerms>& offered_terms() const { return consent_.offered; }

 private:
  absl::Status PullCredit();
  absl::Status PullReferenceData();
  absl::Status FollowRenaming(const Individual& individual);
  absl::Status PullChanges();
  absl::Status PullDueAnimals();
  absl::Status PullAnimal(const Individual& individual);

  // The rows that match `filter`, with a request for each sensor. Absent if there is none.
  absl::StatusOr<std::optional<Contents>> FetchEvents(const std::set<int64_t>& sensor_types,
                                                      std::string_view filter);
  // Leaves out the rows of animals that the study does not have.
  absl::Status StoreEvents(Contents contents, bool live);
  // The id in MISA of the animal that has or had this one.
  absl::StatusOr<std::optional<std::string>> FindAnimal(std::string_view name) const;
  absl::Status SaveProgress() const;

  storage::Database& database_;
  Editor& editor_;
  Client& client_;
  const rpc::Call& call_;
  const CancelCheck check_;
  Link link_;
  Consent consent_;
  std::map<std::string, KnownAnimal> known_;
  std::vector<Individual> individuals_;  // Without those that a user has deleted.
};

}  // namespace misa::ingestion::movebank

#endif  // MISA_SERVICES_INGESTION_MOVEBANK_PULL_H_
