#include "services/story/cards/shelf.h"

#include <vector>

#include "absl/strings/str_cat.h"

#include "common/rpc/convert.h"
#include "common/rpc/study_tracks.h"

namespace misa::story {

absl::StatusOr<Shelf> Shelf::Open(const rpc::Client& ingestion, storage::Database& database,
                                  const Exposure& exposure, rpc::Call call,
                                  std::string_view study) {
  call.view.as_of = absl::InfiniteFuture();
  Shelf shelf(database, exposure, call);
  v1::ListAnimalsRequest request;
  request.set_study(study);
  call.view.is_public = true;
  ABSL_ASSIGN_OR_RETURN(shelf.study_, rpc::GetStudy(ingestion, call, study));
  ABSL_ASSIGN_OR_RETURN(const auto all,
                        ingestion.ListAll<v1::ListAnimalsResponse>(shelf.call_, request));
  for (const v1::Animal& animal : all.animals()) shelf.animal_ids_[animal.uid()] = animal.id();
  return shelf;
}

absl::StatusOr<v1::Card> Shelf::Get(std::string_view id) const {
  ABSL_ASSIGN_OR_RETURN(StoredCard stored, database_->Read([&](card_store::Sql& sql) {
    return card_store::Get(sql, study_.id(), id);
  }));
  return Present(std::move(stored));
}

absl::StatusOr<v1::Card> Shelf::Present(StoredCard&& stored) const {
  const auto animal = animal_ids_.find(stored.animal_uid);
  if (animal == animal_ids_.end()) return card_store::NoSuchCard();
  v1::Card& card = stored.card;
  const bool is_published = card.state() == v1::Card::STATE_PUBLISHED;
  if (is_published) {
    ABSL_ASSIGN_OR_RETURN(*card.mutable_withheld_reason(), FindExposure(stored));
    if (card.withheld_reason().empty() && !study_.published()) {
      card.set_withheld_reason("Its study is not published.");
    }
  }
  if (call_.view.is_public) {
    if (!is_published || !card.withheld_reason().empty()) return card_store::NoSuchCard();
    card.clear_record();
  }
  card.set_study(study_.name());
  card.set_animal(animal->second);
  card.set_citation(study_.citation());
  card.set_license(study_.license());
  card.set_simulated(study_.simulated());
  return std::move(card);
}

absl::StatusOr<v1::ListCardsResponse> Shelf::List(const v1::ListCardsRequest& request) const {
  ABSL_ASSIGN_OR_RETURN(const int page_size, rpc::ReadPageSize(request.page_size()));
  if (!v1::Card::State_IsValid(request.state())) {
    return InvalidArgument("INVALID_CARD_STATE", "state must be STATE_DRAFT or STATE_PUBLISHED.");
  }
  CardQuery query{.study_id = study_.id(),
                  .state = request.state(),
                  .page_token = request.page_token(),
                  .max_count = page_size + 1};
  ABSL_ASSIGN_OR_RETURN(query.animal_uid, FindUid(request.animal()));
  // Reads on past the cards that the view lacks, so that neither a page's length nor its token
  // tells of them.
  v1::ListCardsResponse page;
  for (bool has_more = true; has_more;) {
    ABSL_ASSIGN_OR_RETURN(std::vector<StoredCard> batch, database_->Read([&](card_store::Sql& sql) {
      return card_store::List(sql, query);
    }));
    has_more = std::ssize(batch) == query.max_count;
    for (StoredCard& stored : batch) {
      query.page_token = card_store::PageTokenAfter(stored.card);
      absl::StatusOr<v1::Card> card = Present(std::move(stored));
      if (absl::IsNotFound(card.status())) continue;
      ABSL_RETURN_IF_ERROR(card.status());
      if (page.cards_size() == page_size) {
        page.set_next_page_token(card_store::PageTokenAfter(*page.cards().rbegin()));
        return page;
      }
      card->clear_record();
      *page.add_cards() = *std::move(card);
    }
  }
  return page;
}

absl::StatusOr<std::string> Shelf::FindExposure(const StoredCard& stored) const {
  return exposure_->Judge(call_, study_, stored);
}

absl::StatusOr<std::string> Shelf::FindUid(const std::string& animal) const {
  if (animal.empty()) return "";
  for (const auto& [uid, id] : animal_ids_) {
    if (id == animal) return uid;
  }
  return NotFound("ANIMAL_NOT_FOUND", absl::StrCat("The study has no animal \"", animal,
                                                   "\". `misa animals` lists them."));
}

}  // namespace misa::story
