#ifndef MISA_SERVICES_STORY_CARDS_SHELF_H_
#define MISA_SERVICES_STORY_CARDS_SHELF_H_

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"

#include "common/base/status.h"
#include "common/rpc/client.h"
#include "common/storage/database.h"
#include "misa/v1/cards.pb.h"
#include "misa/v1/catalog.pb.h"
#include "services/story/cards/exposure.h"
#include "services/story/cards/store.h"
#include "services/story/peers/roster.h"

namespace misa::story {

// One study's cards as one call sees them. This is the only place that decides what the public
// gets. A card has no past, so a call's as-of time does not enter.
class Shelf {
 public:
  // The references must outlive the shelf.
  static absl::StatusOr<Shelf> Open(const rpc::Client& ingestion, storage::Database& database,
                                    const Exposure& exposure, rpc::Call call,
                                    std::string_view study);

  // Fails with CARD_NOT_FOUND unless the view has the card.
  absl::StatusOr<v1::Card> Get(std::string_view id) const;
  absl::StatusOr<v1::Card> Present(StoredCard&& stored) const;

  absl::StatusOr<v1::ListCardsResponse> List(const v1::ListCardsRequest& request) const;

  // The rest are for editors, whose view is precise.

  // Fails with CARD_NOT_PUBLIC if a published card would then tell coordinates.
  absl::StatusOr<v1::Card> Edit(const v1::EditCardRequest& edit) const;

  // Fails with CARD_NOT_PUBLIC if the card gives away more than the public view does, and with
  // CARD_CHANGED unless `version` is 0 or the card's.
  absl::StatusOr<v1::Card> Publish(std::string_view id, int version) const;
  absl::StatusOr<v1::Card> Unpublish(std::string_view id) const;
  absl::Status Delete(std::string_view id) const;

  // Hands over each published card as an example to tune a model on, or with why it is none.
  absl::Status ExportExamples(
      absl::FunctionRef<absl::Status(const v1::ExportTrainingExamplesResponse&)> take) const;

 private:
  Shelf(storage::Database& database, const Exposure& exposure, rpc::Call call)
      : database_(&database), exposure_(&exposure), call_(std::move(call)) {}

  absl::StatusOr<StoredCard> Load(std::string_view id) const;
  absl::StatusOr<std::vector<StoredCard>> LoadBatch(const CardQuery& query) const;

  // Runs `change` in a transaction, and stores the card if it returns true.
  absl::StatusOr<v1::Card> Change(std::string_view id,
                                  absl::FunctionRef<absl::StatusOr<bool>(v1::Card&)> change) const;

  // What the card gives away that the public view does not, in a sentence, or else empty.
  absl::StatusOr<std::string> FindExposure(const StoredCard& stored) const;

  storage::Database* database_;
  const Exposure* exposure_;
  rpc::Call call_;
  v1::Study study_;  // As the public view has it.
  Roster roster_;    // As the call's view has it.
};

}  // namespace misa::story

#endif  // MISA_SERVICES_STORY_CARDS_SHELF_H_
