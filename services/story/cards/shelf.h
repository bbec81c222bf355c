#ifndef MISA_SERVICES_STORY_CARDS_SHELF_H_
#define MISA_SERVICES_STORY_CARDS_SHELF_H_

#include <string>
#include <string_view>
#include <utility>

#include "absl/container/flat_hash_map.h"

#include "common/base/status.h"
#include "common/rpc/client.h"
#include "common/storage/database.h"
#include "misa/v1/cards.pb.h"
#include "misa/v1/catalog.pb.h"
#include "services/story/cards/exposure.h"
#include "services/story/cards/store.h"

namespace misa::story {

// One study's cards as one call sees them. This is the only place that decides what the public
// gets. A card has no past, so a call's as-of time does not enter.
class Shelf {
 public:
  // The references must outlive the shelf.
  static absl::StatusOr<Shelf> Open(const rpc::Client& ingestion, storage::Database& database,
                                    const Exposure& exposure, rpc::Call call,
                                    std::string_view study);

  const std::string& study_id() const { return study_.id(); }

  // Fails with CARD_NOT_FOUND unless the view has the card.
  absl::StatusOr<v1::Card> Get(std::string_view id) const;
  absl::StatusOr<v1::Card> Present(StoredCard&& stored) const;

  absl::StatusOr<v1::ListCardsResponse> List(const v1::ListCardsRequest& request) const;

  // What the card gives away that the public view does not, in a sentence, or else empty.
  absl::StatusOr<std::string> FindExposure(const StoredCard& stored) const;

 private:
  Shelf(storage::Database& database, const Exposure& exposure, rpc::Call call)
      : database_(&database), exposure_(&exposure), call_(std::move(call)) {}

  absl::StatusOr<std::string> FindUid(const std::string& animal) const;

  storage::Database* database_;
  const Exposure* exposure_;
  rpc::Call call_;
  v1::Study study_;                                           // As the public view has it.
  absl::flat_hash_map<std::string, std::string> animal_ids_;  // By uid, in the call's view.
};

}  // namespace misa::story

#endif  // MISA_SERVICES_STORY_CARDS_SHELF_H_
