// Finds the passages that match in meaning, place and time.

#ifndef MISA_SERVICES_STORY_EVENTS_RETRIEVER_H_
#define MISA_SERVICES_STORY_EVENTS_RETRIEVER_H_

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"

#include "common/rpc/client.h"
#include "common/storage/database.h"
#include "services/story/events/encoder.h"
#include "services/story/events/passage_finder.h"
#include "services/story/peers.h"

namespace misa::story {

// The database says which passages exist in the view, and the memory service only how like a
// question they are. So one that was deleted or withdrawn is gone at once, whatever is down.
class Retriever final : public PassageFinder {
 public:
  // `encoder` is null, or else there is a memory service. All must outlive the retriever.
  Retriever(storage::Database& database, const Peers& peers, const Encoder* encoder)
      : database_(database), peers_(peers), encoder_(encoder) {}

  // For a request with a valid place and period. Its `animal` is ignored.
  absl::StatusOr<v1::SearchEventsResponse> Search(const rpc::Call& call, const v1::Study& study,
                                                  const v1::SearchEventsRequest& request,
                                                  int max_count) const;

  absl::StatusOr<v1::SearchEventsResponse> FindForJourney(
      const rpc::Call& call, const v1::Study& study, const JourneyQuery& journey) const override;

  absl::StatusOr<bool> Shows(std::string_view study_id, std::string_view passage_id,
                             const View& view) const override;

 private:
  struct Quest;
  struct Candidate;
  struct Recalled;

  absl::StatusOr<std::vector<Candidate>> FindCandidates(
      const rpc::Call& call, const Quest& quest,
      absl::FunctionRef<bool(v1::PassageMatch&)> admit) const;

  // Keeps the candidates that match a topic, and returns warnings.
  std::vector<std::string> Compare(const rpc::Call& call, const Quest& quest,
                                   std::vector<Candidate>& candidates) const;
  absl::StatusOr<Recalled> Recall(const rpc::Call& call, const Quest& quest) const;

  storage::Database& database_;
  const Peers& peers_;
  const Encoder* const encoder_;
};

// The ids of the animals that the view shows, by uid.
using AnimalIds = std::map<std::string, std::string>;
absl::StatusOr<AnimalIds> ReadAnimalIds(const rpc::Client& ingestion, const rpc::Call& call,
                                        const v1::Study& study);

// Makes a stored context fit to show. False if it is about an animal that the view lacks.
bool PresentContext(const AnimalIds& ids, const View& view, v1::EventContext& context);

}  // namespace misa::story

#endif  // MISA_SERVICES_STORY_EVENTS_RETRIEVER_H_
