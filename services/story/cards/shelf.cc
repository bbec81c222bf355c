#include "services/story/cards/shelf.h"

#include <optional>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"

#include "common/rpc/convert.h"
#include "common/rpc/study_tracks.h"
#include "services/story/cards/card_text.h"
#include "services/story/prose/training_example.h"

namespace misa::story {
namespace {

constexpr int kExportBatchSize = 100;

// A tuned model may repeat what it learned, so it learns nothing that is no longer public.
v1::ExportTrainingExamplesResponse ToExample(const v1::Card& card, const std::string& exposure) {
  v1::ExportTrainingExamplesResponse response;
  response.set_card(card.id());
  if (!exposure.empty()) {
    response.set_skip_reason(exposure);
  } else if (const std::optional<std::string> example = TrainingExample(card.record())) {
    response.set_example(*example);
  } else {
    response.set_skip_reason("The checker objects to all of it.");
  }
  return response;
}

// How to get a card that can be published in place of one that cannot.
std::string_view Remedy(const v1::Card& card, std::string_view exposure) {
  if (!card.public_view()) return "Write one from the public view: `misa story --public`.";
  if (exposure == kDocumentIsGone) {
    return "A changed document is private until `misa events publish`. Do that if the story should "
           "draw on it, and then write a new card with `misa story --rewrite`.";
  }
  return "Write a new card from the public view as it is now: `misa story --rewrite`.";
}

}  // namespace

absl::StatusOr<Shelf> Shelf::Open(const rpc::Client& ingestion, storage::Database& database,
                                  const Exposure& exposure, rpc::Call call,
                                  std::string_view study) {
  call.view.as_of = absl::InfiniteFuture();
  Shelf shelf(database, exposure, call);
  call.view.is_public = true;
  ABSL_ASSIGN_OR_RETURN(shelf.study_, rpc::GetStudy(ingestion, call, study));
  ABSL_ASSIGN_OR_RETURN(shelf.roster_, Roster::Read(ingestion, shelf.call_, study));
  return shelf;
}

absl::StatusOr<v1::Card> Shelf::Get(std::string_view id) const {
  ABSL_ASSIGN_OR_RETURN(StoredCard stored, Load(id));
  return Present(std::move(stored));
}

absl::StatusOr<v1::Card> Shelf::Present(StoredCard&& stored) const {
  const std::string* animal = roster_.FindId(stored.animal_uid);
  if (animal == nullptr) return card_store::NoSuchCard();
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
  card.set_animal(*animal);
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
  ABSL_ASSIGN_OR_RETURN(query.animal_uid, roster_.UidOf(request.animal()));
  // Reads on past the cards that the view lacks, so that neither a page's length nor its token
  // tells of them.
  v1::ListCardsResponse page;
  for (bool has_more = true; has_more;) {
    ABSL_ASSIGN_OR_RETURN(std::vector<StoredCard> batch, LoadBatch(query));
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

absl::StatusOr<v1::Card> Shelf::Edit(const v1::EditCardRequest& edit) const {
  return Change(edit.card(), [&](v1::Card& card) -> absl::StatusOr<bool> {
    ABSL_ASSIGN_OR_RETURN(const bool changed, ApplyEdit(edit, card));
    // Other objections can be mended afterwards, but a place that was shown cannot be taken back.
    if (changed && card.state() == v1::Card::STATE_PUBLISHED) {
      ABSL_RETURN_IF_ERROR(RequireNoCoordinates(card));
    }
    return changed;
  });
}

absl::StatusOr<v1::Card> Shelf::Publish(std::string_view id, int version) const {
  ABSL_ASSIGN_OR_RETURN(const StoredCard stored, Load(id));
  ABSL_ASSIGN_OR_RETURN(const std::string exposure, FindExposure(stored));
  if (!exposure.empty()) {
    return FailedPrecondition("CARD_NOT_PUBLIC",
                              absl::StrCat("The card cannot be published. ", exposure, " ",
                                           Remedy(stored.card, exposure)));
  }
  return Change(id, [&](v1::Card& card) -> absl::StatusOr<bool> {
    ABSL_RETURN_IF_ERROR(RequireVersion(card, version));
    if (card.state() == v1::Card::STATE_PUBLISHED) return false;
    card.set_state(v1::Card::STATE_PUBLISHED);
    *card.mutable_publish_time() = rpc::ToProto(absl::Now());
    return true;
  });
}

absl::StatusOr<v1::Card> Shelf::Unpublish(std::string_view id) const {
  return Change(id, [](v1::Card& card) -> absl::StatusOr<bool> {
    if (card.state() == v1::Card::STATE_DRAFT) return false;
    card.set_state(v1::Card::STATE_DRAFT);
    card.clear_publish_time();
    return true;
  });
}

absl::Status Shelf::Delete(std::string_view id) const {
  return database_->Write(
      [&](card_store::Sql& sql) { return card_store::Delete(sql, study_.id(), id); });
}

absl::Status Shelf::ExportExamples(
    absl::FunctionRef<absl::Status(const v1::ExportTrainingExamplesResponse&)> take) const {
  CardQuery query{
      .study_id = study_.id(), .state = v1::Card::STATE_PUBLISHED, .max_count = kExportBatchSize};
  while (true) {
    ABSL_ASSIGN_OR_RETURN(const std::vector<StoredCard> batch, LoadBatch(query));
    if (batch.empty()) return absl::OkStatus();
    for (const StoredCard& stored : batch) {
      ABSL_ASSIGN_OR_RETURN(const std::string exposure, FindExposure(stored));
      ABSL_RETURN_IF_ERROR(take(ToExample(stored.card, exposure)));
    }
    query.page_token = card_store::PageTokenAfter(batch.back().card);
  }
}

absl::StatusOr<StoredCard> Shelf::Load(std::string_view id) const {
  return database_->Read(
      [&](card_store::Sql& sql) { return card_store::Get(sql, study_.id(), id); });
}

absl::StatusOr<std::vector<StoredCard>> Shelf::LoadBatch(const CardQuery& query) const {
  return database_->Read([&](card_store::Sql& sql) { return card_store::List(sql, query); });
}

absl::StatusOr<v1::Card> Shelf::Change(
    std::string_view id, absl::FunctionRef<absl::StatusOr<bool>(v1::Card&)> change) const {
  StoredCard stored;
  ABSL_RETURN_IF_ERROR(database_->Write([&](card_store::Sql& sql) -> absl::Status {
    ABSL_ASSIGN_OR_RETURN(stored, card_store::Get(sql, study_.id(), id));
    ABSL_ASSIGN_OR_RETURN(const bool changed, change(stored.card));
    return changed ? card_store::Update(sql, stored.card) : absl::OkStatus();
  }));
  return Present(std::move(stored));
}

absl::StatusOr<std::string> Shelf::FindExposure(const StoredCard& stored) const {
  return exposure_->Judge(call_, study_, stored);
}

}  // namespace misa::story
