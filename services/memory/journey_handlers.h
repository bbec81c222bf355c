#ifndef MISA_SERVICES_MEMORY_JOURNEY_HANDLERS_H_
#define MISA_SERVICES_MEMORY_JOURNEY_HANDLERS_H_

#include <utility>

#include "common/rpc/client.h"
#include "misa/v1/journeys.pb.h"
#include "services/memory/journey_library.h"

namespace misa::memory {

// MemoryService's RPC about journeys.
class JourneyHandlers {
 public:
  // `engine` and `library` must outlive it.
  JourneyHandlers(rpc::Client ingestion, const automaton::Engine& engine,
                  const JourneyLibrary& library)
      : ingestion_(std::move(ingestion)), engine_(engine), library_(library) {}

  absl::StatusOr<v1::FindSimilarJourneysResponse> FindSimilarJourneys(
      const rpc::Call& call, const v1::FindSimilarJourneysRequest& request) const;

 private:
  const rpc::Client ingestion_;
  const automaton::Engine& engine_;
  const JourneyLibrary& library_;
};

}  // namespace misa::memory

#endif  // MISA_SERVICES_MEMORY_JOURNEY_HANDLERS_H_
