#ifndef MISA_SERVICES_MEMORY_MEMORY_HANDLERS_H_
#define MISA_SERVICES_MEMORY_MEMORY_HANDLERS_H_

#include <utility>

#include "common/rpc/client.h"
#include "common/rpc/router.h"
#include "services/memory/store/store.h"

namespace misa::memory {

// MemoryService's RPCs that store, recall, forget and list.
class MemoryHandlers {
 public:
  // `database` and `store` must outlive it.
  MemoryHandlers(rpc::Client ingestion, storage::Database& database, Store& store)
      : ingestion_(std::move(ingestion)), database_(database), store_(store) {}

  void AddTo(rpc::Router& router) const;

 private:
  absl::StatusOr<v1::StoreMemoriesResponse> StoreMemories(
      const rpc::Call& call, const v1::StoreMemoriesRequest& request) const;
  absl::StatusOr<v1::RecallMemoriesResponse> RecallMemories(
      const rpc::Call& call, const v1::RecallMemoriesRequest& request) const;
  absl::StatusOr<v1::ForgetMemoriesResponse> ForgetMemories(
      const rpc::Call& call, const v1::ForgetMemoriesRequest& request) const;
  absl::StatusOr<v1::ListMemoriesResponse> ListMemories(
      const rpc::Call& call, const v1::ListMemoriesRequest& request) const;
  absl::StatusOr<v1::ListMemoryCollectionsResponse> ListMemoryCollections(
      const rpc::Call& call, const v1::ListMemoryCollectionsRequest& request) const;

  const rpc::Client ingestion_;
  storage::Database& database_;
  Store& store_;
};

}  // namespace misa::memory

#endif  // MISA_SERVICES_MEMORY_MEMORY_HANDLERS_H_
