#ifndef MISA_SERVICES_ANOMALY_DELIVERY_COURIER_H_
#define MISA_SERVICES_ANOMALY_DELIVERY_COURIER_H_

#include <deque>
#include <stop_token>
#include <string>

#include "common/base/worker.h"
#include "common/rpc/client.h"
#include "common/rpc/router.h"
#include "common/storage/database.h"
#include "misa/v1/anomaly.pb.h"
#include "services/anomaly/delivery/sender.h"

namespace misa::anomaly {

// Empties the outbox in the background, and serves the RPCs about destinations. An event is marked
// as delivered only after its receiver took it, so a crash can repeat it but not lose it.
// One thread of one replica serves a destination at a time.
class Courier {
 public:
  // `database` and `news` must outlive it. Ring `news` after adding to the outbox.
  Courier(rpc::Client ingestion, storage::Database& database, Bell& news, Sender sender);

  void AddTo(rpc::Router& router) const;

 private:
  absl::StatusOr<v1::AddDestinationResponse> AddDestination(
      const rpc::Call& call, const v1::AddDestinationRequest& request) const;
  absl::StatusOr<v1::ListDestinationsResponse> ListDestinations(
      const rpc::Call& call, const v1::ListDestinationsRequest& request) const;
  absl::StatusOr<v1::TestDestinationResponse> TestDestination(
      const rpc::Call& call, const v1::TestDestinationRequest& request) const;
  absl::StatusOr<v1::DeleteDestinationResponse> DeleteDestination(
      const rpc::Call& call, const v1::DeleteDestinationRequest& request) const;

  absl::StatusOr<bool> Step(const std::stop_token& stop);
  absl::Status DeliverNext(const std::string& destination, const std::stop_token& stop) const;

  const rpc::Client ingestion_;
  storage::Database& database_;
  Bell& news_;
  const Sender sender_;
  std::deque<Worker> workers_;
};

}  // namespace misa::anomaly

#endif  // MISA_SERVICES_ANOMALY_DELIVERY_COURIER_H_
