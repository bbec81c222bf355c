#ifndef MISA_SERVICES_STORY_CARDS_HANDLERS_H_
#define MISA_SERVICES_STORY_CARDS_HANDLERS_H_

#include <string_view>

#include "absl/functional/function_ref.h"

#include "common/base/status.h"
#include "common/rpc/router.h"
#include "common/storage/database.h"
#include "misa/v1/cards.pb.h"
#include "services/story/cards/exposure.h"
#include "services/story/cards/shelf.h"
#include "services/story/cards/writer.h"
#include "services/story/facts/gatherer.h"

namespace misa::story {

// The RPCs about fact sheets and cards.
class CardHandlers {
 public:
  // Each pointer may be null, and must outlive the handlers.
  struct Options {
    const ChatClient* model = nullptr;
    const Gazetteer* gazetteer = nullptr;
    const PassageFinder* passages = nullptr;
    int max_model_writes = 1;
  };

  CardHandlers(const Peers& peers, storage::Database& database, const Options& options);

  void AddTo(rpc::Router& router) const;

 private:
  absl::StatusOr<v1::GetFactSheetResponse> GetFactSheet(
      const rpc::Call& call, const v1::GetFactSheetRequest& request) const;
  absl::StatusOr<v1::WriteStoryResponse> WriteStory(const rpc::Call& call,
                                                    const v1::WriteStoryRequest& request) const;
  absl::StatusOr<v1::GetCardResponse> GetCard(const rpc::Call& call,
                                              const v1::GetCardRequest& request) const;
  absl::StatusOr<v1::ListCardsResponse> ListCards(const rpc::Call& call,
                                                  const v1::ListCardsRequest& request) const;
  absl::StatusOr<v1::EditCardResponse> EditCard(const rpc::Call& call,
                                                const v1::EditCardRequest& request) const;
  absl::StatusOr<v1::PublishCardResponse> PublishCard(const rpc::Call& call,
                                                      const v1::PublishCardRequest& request) const;
  absl::StatusOr<v1::UnpublishCardResponse> UnpublishCard(
      const rpc::Call& call, const v1::UnpublishCardRequest& request) const;
  absl::StatusOr<v1::DeleteCardResponse> DeleteCard(const rpc::Call& call,
                                                    const v1::DeleteCardRequest& request) const;
  absl::Status ExportTrainingExamples(
      const rpc::Call& call, const v1::ExportTrainingExamplesRequest& request,
      rpc::Writer<v1::ExportTrainingExamplesResponse>& writer) const;

  // For the RPCs that need an editor, who sees drafts whatever view the call asks for.
  absl::StatusOr<Shelf> OpenForEditor(rpc::Call call, std::string_view study) const;

  absl::StatusOr<StoredCard> Load(const Shelf& shelf, std::string_view id) const;

  // Runs `change` in a transaction, and stores the card if it returns true.
  absl::StatusOr<v1::Card> Change(const Shelf& shelf, std::string_view id,
                                  absl::FunctionRef<absl::StatusOr<bool>(v1::Card&)> change) const;

  const rpc::Client ingestion_;
  storage::Database& database_;
  const Gatherer gatherer_;
  const CardWriter writer_;
  const Exposure exposure_;
};

}  // namespace misa::story

#endif  // MISA_SERVICES_STORY_CARDS_HANDLERS_H_
