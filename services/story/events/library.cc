#include "services/story/events/library.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"

#include "common/console/format.h"
#include "common/rpc/convert.h"
#include "services/story/checker/coordinates.h"
#include "services/story/events/context.h"
#include "services/story/events/store.h"
#include "services/story/peers/roster.h"

namespace misa::story {
namespace {

absl::Status ReplaceIdsByUids(const Roster& roster, ReadDocument& read) {
  v1::EventContext& whole = *read.document.mutable_context();
  ABSL_ASSIGN_OR_RETURN(*whole.mutable_animal(), roster.UidOf(whole.animal()));
  for (v1::EventPassage& passage : read.passages) {
    const absl::StatusOr<std::string> uid = roster.UidOf(passage.context().animal());
    if (!uid.ok()) {
      return NotFound(ReasonOf(uid.status()),
                      absl::StrCat("Line ", passage.line_number(), ": ", uid.status().message()));
    }
    passage.mutable_context()->set_animal(*uid);
  }
  return absl::OkStatus();
}

void WarnOfCoordinates(ReadDocument& read) {
  const auto first = std::ranges::find_if(read.passages, checker::HoldsCoordinates);
  if (first == read.passages.end()) return;
  const auto count = std::count_if(first, read.passages.end(), checker::HoldsCoordinates);
  read.warnings.push_back(absl::StrCat(
      "\"", read.document.name(), "\" seems to hold coordinates in ",
      console::Count(count, "passage"), ", from line ", first->line_number(),
      ". Public cards leave such passages out, but may quote the rest of a published document. "
      "Take them out and add it again, or keep it private."));
}

}  // namespace

Library::Library(storage::Database& database, const Peers& peers,
                 std::unique_ptr<EmbeddingClient> embedder)
    : database_(database),
      peers_(peers),
      encoder_(embedder && peers.memory ? std::make_unique<Encoder>(database, std::move(embedder))
                                        : nullptr),
      retriever_(database, peers, encoder_.get()) {
  if (peers.memory) indexer_.emplace(database, peers.ingestion, *peers.memory, encoder_.get());
}

absl::StatusOr<v1::AddEventDocumentResponse> Library::Add(const rpc::Call& call,
                                                          const v1::Study& study,
                                                          ReadDocument read) const {
  const std::string& name = read.document.name();
  ABSL_ASSIGN_OR_RETURN(const Roster roster, Roster::Read(peers_.ingestion, call, study.name()));
  ABSL_RETURN_IF_ERROR(ReplaceIdsByUids(roster, read));
  WarnOfCoordinates(read);
  bool was_published = false;
  ABSL_ASSIGN_OR_RETURN(const bool changed, database_.Write([&](event_store::Sql& sql) {
    const auto old = event_store::Get(sql, study.id(), name);
    was_published = old.ok() && old->published();
    return event_store::Put(sql, study.id(), read);
  }));
  v1::AddEventDocumentResponse response;
  response.set_changed(changed);
  response.mutable_warnings()->Assign(read.warnings.begin(), read.warnings.end());
  ABSL_ASSIGN_OR_RETURN(*response.mutable_document(), AwaitEmbedding(call, study, name));
  if (changed && was_published) response.add_warnings("It has changed, so it is private again.");
  if (!response.document().embedded()) response.add_warnings(WhyNotEmbedded());
  return response;
}

absl::StatusOr<v1::ListEventDocumentsResponse> Library::List(const rpc::Call& call,
                                                             const v1::Study& study,
                                                             std::string_view page_token,
                                                             int page_size) const {
  ABSL_ASSIGN_OR_RETURN(const Roster roster, Roster::Read(peers_.ingestion, call, study.name()));
  ABSL_ASSIGN_OR_RETURN(auto documents, database_.Read([&](event_store::Sql& sql) {
    return event_store::List(sql, study.id(), call.view, /*first_name=*/page_token, page_size + 1);
  }));
  v1::ListEventDocumentsResponse response;
  if (std::ssize(documents) > page_size) {
    response.set_next_page_token(documents.back().name());
    documents.pop_back();
  }
  for (v1::EventDocument& document : documents) {
    if (encoder_ == nullptr) document.set_embedded(false);
    if (PresentContext(roster, call.view, *document.mutable_context())) {
      *response.add_documents() = std::move(document);
    }
  }
  if (!std::ranges::all_of(response.documents(), &v1::EventDocument::embedded)) {
    response.add_warnings(WhyNotEmbedded());
  }
  return response;
}

absl::StatusOr<v1::EventDocument> Library::SetPublished(const rpc::Call& call,
                                                        const v1::Study& study,
                                                        std::string_view name,
                                                        std::string_view etag,
                                                        bool published) const {
  ABSL_RETURN_IF_ERROR(database_.Write([&](event_store::Sql& sql) -> absl::Status {
    ABSL_ASSIGN_OR_RETURN(const auto document, event_store::Get(sql, study.id(), name));
    if (!etag.empty() && etag != document.etag()) {
      return Error(absl::StatusCode::kAborted, "DOCUMENT_CHANGED",
                   "The document has changed meanwhile. Read it again first.");
    }
    return event_store::SetPublished(sql, study.id(), name, published);
  }));
  return AwaitEmbedding(call, study, name);
}

absl::StatusOr<std::vector<std::string>> Library::Delete(const rpc::Call& call,
                                                         const v1::Study& study,
                                                         std::string_view name) const {
  ABSL_RETURN_IF_ERROR(database_.Write(
      [&](event_store::Sql& sql) { return event_store::Delete(sql, study.id(), name); }));
  const auto is_forgotten = [&] {
    const auto grave = database_.Read(
        [&](event_store::Sql& sql) { return event_store::NextGrave(sql, study.id()); });
    return grave.ok() && !grave->has_value();
  };
  if (indexer_) indexer_->Await(call, is_forgotten);
  std::vector<std::string> warnings;
  if (!is_forgotten()) {
    warnings.emplace_back(
        "The memory service still has its passages, and will forget them once it can be reached.");
  }
  return warnings;
}

absl::StatusOr<v1::EventDocument> Library::AwaitEmbedding(const rpc::Call& call,
                                                          const v1::Study& study,
                                                          std::string_view name) const {
  const auto get = [&] {
    return database_.Read(
        [&](event_store::Sql& sql) { return event_store::Get(sql, study.id(), name); });
  };
  if (encoder_ != nullptr && indexer_) {
    indexer_->Await(call, [&] {
      const absl::StatusOr<v1::EventDocument> document = get();
      return !document.ok() || document->embedded();
    });
  }
  ABSL_ASSIGN_OR_RETURN(v1::EventDocument document, get());
  if (encoder_ == nullptr) document.set_embedded(false);
  if (!document.context().animal().empty()) {
    ABSL_ASSIGN_OR_RETURN(const Roster roster, Roster::Read(peers_.ingestion, call, study.name()));
    PresentContext(roster, call.view, *document.mutable_context());
  }
  return document;
}

std::string Library::WhyNotEmbedded() const {
  constexpr std::string_view kLead = "Documents are matched by their words until ";
  if (!indexer_) return absl::StrCat(kLead, "the memory service runs.");
  if (encoder_ == nullptr) return absl::StrCat(kLead, "MISA has an embedding server.");
  const std::string trouble = indexer_->trouble();
  return absl::StrCat(kLead, "they are embedded, which goes on by itself.",
                      trouble.empty() ? "" : " ", trouble);
}

}  // namespace misa::story
