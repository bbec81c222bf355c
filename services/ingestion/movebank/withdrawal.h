// Movebank tells of no deletion, so a row is known to be gone only when a whole track lacks it.

#ifndef MISA_SERVICES_INGESTION_MOVEBANK_WITHDRAWAL_H_
#define MISA_SERVICES_INGESTION_MOVEBANK_WITHDRAWAL_H_

#include <cstdint>
#include <string>
#include <utility>

#include "absl/container/flat_hash_set.h"

#include "common/base/status.h"
#include "misa/v1/movebank.pb.h"
#include "services/ingestion/reading/contents.h"
#include "services/ingestion/writing/editor.h"

namespace misa::ingestion::movebank {

// Events' ids with their times, so that a row whose time was corrected counts as gone.
using Events = absl::flat_hash_set<std::pair<int64_t, int64_t>>;

// The events of one animal's download.
absl::StatusOr<Events> ListEvents(Contents& contents, const std::string& animal);

// Hides the animal's rows that came from this Movebank study and are not among `present`, as an
// owner's flag would. So none is lost, and one that Movebank sends again is back in use. With
// nothing present it hides nothing, since Movebank also answers so for an animal that it cannot
// find. Returns how many usable fixes it hid.
absl::StatusOr<int64_t> HideWithdrawn(Editor& editor, const v1::MovebankLink& link,
                                      const std::string& animal, const Events& present,
                                      const CancelCheck& check);

}  // namespace misa::ingestion::movebank

#endif  // MISA_SERVICES_INGESTION_MOVEBANK_WITHDRAWAL_H_
