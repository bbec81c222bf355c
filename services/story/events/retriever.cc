#include "services/story/events/retriever.h"

#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"

#include "common/console/format.h"
#include "common/rpc/convert.h"
#include "misa/v1/ingestion.pb.h"
#include "misa/v1/memory.pb.h"
#include "services/story/events/relevance.h"
#include "services/story/events/store.h"

namespace misa::story {
namespace {

// By how many deviations a match must be more like the question than everyday texts are.
constexpr double kLeastStandardScore = 4;

// A question's weak matches are noise beside its best.
constexpr double kLeastShareOfBest = 0.6;
constexpr double kLeastShareOfWords = 0.3;

constexpr int kRecallCount = 500;

// A server that hangs must leave time to match by words.
constexpr absl::Duration kMeaningTimeout = absl::Seconds(20);

bool CirclesTouch(const v1::Circle& a, const v1::Circle& b) {
  return geo::DistanceKm(geo::LatLng{a.center().latitude(), a.center().longitude()},
                         geo::LatLng{b.center().latitude(), b.center().longitude()}) <=
         a.radius_km() + b.radius_km();
}

// How many of a place, a period and an animal tie a passage to a journey.
int CountTies(const v1::EventContext& context) {
  return static_cast<int>(context.has_place()) + static_cast<int>(!context.animal().empty()) +
         static_cast<int>(context.has_start_time() || context.has_end_time());
}

}  // namespace

struct Retriever::Quest {
  const v1::Study& study;
  std::vector<Topic> topics;
  bool needs_one_word = false;  // As opposed to most of a topic's.
  v1::MemoryFilter filter;      // Its period also bounds the candidates.
};

struct Retriever::Candidate {
  v1::PassageMatch match;
  std::string collection;
  bool is_compared = false;  // By a model.
  double strength = 0;       // Above 0 for a match. Ranks those of one method.
};

absl::StatusOr<v1::SearchEventsResponse> Retriever::Search(const rpc::Call& call,
                                                           const v1::Study& study,
                                                           const v1::SearchEventsRequest& request,
                                                           int max_count) const {
  Quest quest{.study = study, .topics = {{request.query(), request.query()}}};
  if (request.has_start_time()) *quest.filter.mutable_start_time() = request.start_time();
  if (request.has_end_time()) *quest.filter.mutable_end_time() = request.end_time();
  if (request.has_place()) *quest.filter.mutable_place() = request.place();
  ABSL_ASSIGN_OR_RETURN(auto found, FindCandidates(call, quest, [&](v1::PassageMatch& match) {
                          const v1::EventContext& context = match.passage().context();
                          return !request.has_place() || !context.has_place() ||
                                 CirclesTouch(request.place(), context.place());
                        }));
  v1::SearchEventsResponse response;
  if (!request.query().empty()) {
    for (std::string& one : Compare(call, quest, found)) response.add_warnings(std::move(one));
    std::map<v1::PassageMatch::Method, double> best;
    for (const Candidate& one : found) {
      best[one.match.method()] = std::max(best[one.match.method()], one.strength);
    }
    std::erase_if(found, [&](const Candidate& one) {
      return one.strength <= kLeastShareOfBest * best[one.match.method()];
    });
  }
  std::ranges::stable_sort(found, {}, [](const Candidate& one) {
    return std::tuple(one.match.method(), -one.strength, -CountTies(one.match.passage().context()));
  });
  for (Candidate& one : found) {
    if (response.matches_size() < max_count) *response.add_matches() = std::move(one.match);
  }
  return response;
}

absl::StatusOr<v1::SearchEventsResponse> Retriever::FindForJourney(
    const rpc::Call& call, const v1::Study& study, const JourneyQuery& journey) const {
  v1::SearchEventsResponse response;
  if (journey.fixes.empty()) return response;
  Quest quest{.study = study, .topics = JourneyTopics(journey), .needs_one_word = true};
  *quest.filter.mutable_start_time() = rpc::ToProto(journey.fixes.front().time - kEventSlack);
  *quest.filter.mutable_end_time() = rpc::ToProto(journey.fixes.back().time + kEventSlack);
  const JourneyFilter filter(journey);
  ABSL_ASSIGN_OR_RETURN(auto found, FindCandidates(call, quest, [&](v1::PassageMatch& match) {
                          return filter.Admit(match);
                        }));
  for (std::string& one : Compare(call, quest, found)) response.add_warnings(std::move(one));
  std::erase_if(found, [](const Candidate& one) { return one.strength == 0; });
  std::ranges::stable_sort(found, {}, [](const Candidate& one) {
    return std::tuple(-CountTies(one.match.passage().context()), one.match.method(), -one.strength);
  });
  // One passage speaks for an event, so that a long account does not crowd out the others.
  std::set<std::tuple<std::string, std::string, int64_t>> events;
  for (Candidate& one : found) {
    const v1::EventPassage& passage = one.match.passage();
    const int64_t start = passage.context().start_time().seconds();
    if (response.matches_size() < journey.max_count &&
        events.emplace(passage.document(), passage.title(), start).second) {
      // Distances from the public track would tell where the passage's place is.
      if (call.view.is_public) one.match.clear_distance_km();
      *response.add_matches() = std::move(one.match);
    }
  }
  return response;
}

absl::StatusOr<bool> Retriever::Shows(std::string_view study_id, std::string_view passage_id,
                                      const View& view) const {
  return database_.Read(
      [&](event_store::Sql& sql) { return event_store::Shows(sql, study_id, passage_id, view); });
}

absl::StatusOr<std::vector<Retriever::Candidate>> Retriever::FindCandidates(
    const rpc::Call& call, const Quest& quest,
    absl::FunctionRef<bool(v1::PassageMatch&)> admit) const {
  const v1::MemoryFilter& filter = quest.filter;
  ABSL_ASSIGN_OR_RETURN(auto passages, database_.Read([&](event_store::Sql& sql) {
    return event_store::ListPassages(
        sql, quest.study.id(), call.view,
        filter.has_start_time() ? rpc::ToTime(filter.start_time()) : absl::InfinitePast(),
        filter.has_end_time() ? rpc::ToTime(filter.end_time()) : absl::InfiniteFuture());
  }));
  AnimalIds ids;
  if (std::ranges::any_of(passages, [](const event_store::Passage& one) {
        return !one.passage.context().animal().empty();
      })) {
    ABSL_ASSIGN_OR_RETURN(ids, ReadAnimalIds(peers_.ingestion, call, quest.study));
  }
  std::vector<Candidate> candidates;
  for (event_store::Passage& stored : passages) {
    Candidate one{.collection = std::move(stored.collection)};
    *one.match.mutable_passage() = std::move(stored.passage);
    if (admit(one.match) &&
        PresentContext(ids, call.view, *one.match.mutable_passage()->mutable_context())) {
      candidates.push_back(std::move(one));
    }
  }
  return candidates;
}

std::vector<std::string> Retriever::Compare(const rpc::Call& call, const Quest& quest,
                                            std::vector<Candidate>& candidates) const {
  if (candidates.empty()) return {};
  const absl::Status meanings = CompareMeanings(call, quest, candidates);
  CompareWords(quest, candidates);
  if (!meanings.ok()) {
    return {absl::StrCat("Documents were matched by their words. ", meanings.message())};
  }
  const auto waiting_count = std::ranges::count(candidates, false, &Candidate::is_compared);
  if (waiting_count == 0) return {};
  return {absl::StrCat("Matched by words, since they wait to be embedded: ",
                       console::Count(waiting_count, "passage"), ".")};
}

absl::Status Retriever::CompareMeanings(const rpc::Call& call, const Quest& quest,
                                        std::vector<Candidate>& candidates) const {
  if (!peers_.memory) return absl::UnavailableError("This MISA runs no memory service.");
  if (encoder_ == nullptr) return absl::UnavailableError("This MISA has no embedding server.");
  rpc::Call own = call;
  own.view.is_public = false;  // The label stands for it.
  own.deadline = std::min(call.deadline, absl::Now() + kMeaningTimeout);
  std::vector<std::string> sentences(quest.topics.size());
  std::ranges::transform(quest.topics, sentences.begin(), &Topic::sentence);
  ABSL_ASSIGN_OR_RETURN(const Encoder::Encoded encoded, encoder_->Encode(own, sentences));

  absl::flat_hash_map<std::string_view, Candidate*> by_id;
  for (Candidate& one : candidates) by_id[one.match.passage().id()] = &one;
  v1::RecallMemoriesRequest request;
  request.set_study(quest.study.name());
  request.set_collection(encoded.space->collection);
  request.set_max_count(kRecallCount);
  *request.mutable_filter() = quest.filter;
  if (call.view.is_public) {
    (*request.mutable_filter()->mutable_labels())[event_store::kPublishedLabel] = "true";
  }
  for (const std::vector<float>& question : encoded.vectors) {
    const auto [mean, deviation] = encoded.space->BackgroundOf(question);
    request.mutable_vector()->Assign(question.begin(), question.end());
    request.set_min_similarity(std::min(1.0, mean + kLeastStandardScore * deviation));
    ABSL_ASSIGN_OR_RETURN(const auto recalled,
                          peers_.memory->Ask<v1::RecallMemoriesResponse>(own, request));
    for (const v1::RecallMemoriesResponse::Match& match : recalled.matches()) {
      const auto found = by_id.find(match.memory().key());
      const double strength = (match.similarity() - mean) / deviation;
      if (found == by_id.end() || found->second->strength >= strength) continue;
      found->second->strength = strength;
      found->second->match.set_method(v1::PassageMatch::METHOD_EMBEDDING);
      found->second->match.set_score(match.similarity());
    }
  }
  for (Candidate& one : candidates) one.is_compared = one.collection == request.collection();
  return absl::OkStatus();
}

void Retriever::CompareWords(const Quest& quest, std::vector<Candidate>& candidates) {
  std::vector<Stems> texts;
  texts.reserve(candidates.size());
  for (const Candidate& one : candidates) {
    texts.push_back(StemsOf(SearchedText(one.match.passage())));
  }
  for (const Topic& topic : quest.topics) {
    const std::vector<double> shares = SharedWords(StemsOf(topic.words), texts);
    for (size_t i = 0; i < candidates.size(); ++i) {
      Candidate& one = candidates[i];
      // A model makes nothing of a name or a ring's number, so having every word counts too.
      double least_share = quest.needs_one_word ? 0 : kLeastShareOfWords;
      if (one.is_compared) least_share = 1 - 1e-9;
      if (one.match.method() == v1::PassageMatch::METHOD_EMBEDDING ||
          shares[i] <= std::max(least_share, one.strength)) {
        continue;
      }
      one.strength = shares[i];
      one.match.set_method(v1::PassageMatch::METHOD_WORDS);
      one.match.set_score(shares[i]);
    }
  }
}

absl::StatusOr<AnimalIds> ReadAnimalIds(const rpc::Client& ingestion, const rpc::Call& call,
                                        const v1::Study& study) {
  v1::ListAnimalsRequest request;
  request.set_study(study.name());
  ABSL_ASSIGN_OR_RETURN(const auto all, ingestion.ListAll<v1::ListAnimalsResponse>(call, request));
  AnimalIds ids;
  for (const v1::Animal& animal : all.animals()) ids[animal.uid()] = animal.id();
  return ids;
}

bool PresentContext(const AnimalIds& ids, const View& view, v1::EventContext& context) {
  if (view.is_public) context.clear_place();
  if (context.animal().empty()) return true;
  const auto found = ids.find(context.animal());
  if (found == ids.end()) return false;
  context.set_animal(found->second);
  return true;
}

}  // namespace misa::story
