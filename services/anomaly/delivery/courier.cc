#include "services/anomaly/delivery/courier.h"

#include <algorithm>
#include <utility>

#include "absl/log/absl_log.h"
#include "absl/time/clock.h"

#include "common/base/metrics.h"
#include "common/rpc/convert.h"
#include "common/rpc/study_tracks.h"
#include "services/anomaly/delivery/letters.h"

namespace misa::anomaly {
namespace {

// A destination occupies one at most, so several that hang do not hold up the rest.
constexpr int kCourierThreadCount = 8;

prometheus::Counter& Deliveries(v1::Destination::Channel channel, bool delivered) {
  return metrics::Counter(
      "misa_alert_deliveries_total", "Attempts to deliver an alert's event.",
      {{"channel", channel == v1::Destination::CHANNEL_EMAIL ? "email" : "webhook"},
       {"outcome", delivered ? "delivered" : "failed"}});
}

v1::Destination WithoutSecrets(v1::Destination destination) {
  if (destination.channel() == v1::Destination::CHANNEL_WEBHOOK) {
    destination.set_address(ShortenUrl(destination.address()));
  }
  return destination;
}

}  // namespace

Courier::Courier(rpc::Client ingestion, storage::Database& database, Bell& news, Sender sender)
    : ingestion_(std::move(ingestion)),
      database_(database),
      news_(news),
      sender_(std::move(sender)) {
  // A series must exist before its first event for a rate to see that.
  for (const auto channel : {v1::Destination::CHANNEL_WEBHOOK, v1::Destination::CHANNEL_EMAIL}) {
    for (const bool delivered : {true, false}) Deliveries(channel, delivered);
  }
  for (int i = 0; i < kCourierThreadCount; ++i) {
    workers_.emplace_back("deliver alerts", news_, std::bind_front(&Courier::Step, this));
  }
}

void Courier::AddTo(rpc::Router& router) const {
  router.Add(this, &Courier::AddDestination);
  router.Add(this, &Courier::ListDestinations);
  router.Add(this, &Courier::TestDestination);
  router.Add(this, &Courier::DeleteDestination);
}

absl::StatusOr<bool> Courier::Step(const std::stop_token& stop) {
  ABSL_ASSIGN_OR_RETURN(const std::vector<std::string> ready, database_.Read([](Sql& sql) {
    return outbox::ListReady(sql, absl::Now());
  }));
  return database_.WorkOnOne("deliver", ready,
                             [&](const std::string& id) { return DeliverNext(id, stop); });
}

absl::Status Courier::DeliverNext(const std::string& destination,
                                  const std::stop_token& stop) const {
  ABSL_ASSIGN_OR_RETURN(const std::optional<Delivery> next, database_.Read([&](Sql& sql) {
    return outbox::Next(sql, destination, absl::Now());
  }));
  if (!next) return absl::OkStatus();
  const absl::Status outcome = sender_.Send(next->recipient, next->event, stop);
  if (!outcome.ok() && stop.stop_requested()) return absl::OkStatus();
  Deliveries(next->recipient.channel, outcome.ok()).Increment();
  ABSL_LOG_IF_EVERY_N_SEC(WARNING, !outcome.ok(), 60)
      << "An alert waits for the destination " << destination << ". " << outcome.message();
  // If a power cut loses this record, the event is sent again, which receivers must expect.
  return database_.Stage([&](Sql& sql) {
    return outbox::RecordAttempt(sql, destination, next->event.sequence(), outcome, absl::Now());
  });
}

absl::StatusOr<v1::AddDestinationResponse> Courier::AddDestination(
    const rpc::Call& call, const v1::AddDestinationRequest& request) const {
  const Recipient recipient =
      request.has_email()
          ? Recipient{v1::Destination::CHANNEL_EMAIL, request.email()}
          : Recipient{v1::Destination::CHANNEL_WEBHOOK, request.webhook_url(), request.secret()};
  ABSL_RETURN_IF_ERROR(sender_.Check(recipient));
  ABSL_ASSIGN_OR_RETURN(const v1::Study study, rpc::GetStudy(ingestion_, call, request.study()));
  return database_.Write([&](Sql& sql) -> absl::StatusOr<v1::AddDestinationResponse> {
    ABSL_ASSIGN_OR_RETURN(const std::string id, outbox::AddDestination(sql, study.id(), recipient));
    ABSL_ASSIGN_OR_RETURN(const auto all, outbox::ListDestinations(sql, study.id()));
    v1::AddDestinationResponse response;
    *response.mutable_destination() =
        WithoutSecrets(*std::ranges::find(all, id, &v1::Destination::id));
    return response;
  });
}

absl::StatusOr<v1::ListDestinationsResponse> Courier::ListDestinations(
    const rpc::Call& call, const v1::ListDestinationsRequest& request) const {
  ABSL_ASSIGN_OR_RETURN(const int page_size, rpc::ReadPageSize(request.page_size()));
  ABSL_ASSIGN_OR_RETURN(const v1::Study study, rpc::GetStudy(ingestion_, call, request.study()));
  ABSL_ASSIGN_OR_RETURN(const std::vector<v1::Destination> all, database_.Read([&](Sql& sql) {
    return outbox::ListDestinations(sql, study.id());
  }));
  v1::ListDestinationsResponse response;
  for (const v1::Destination& destination : all) {
    if (destination.id() < request.page_token()) continue;
    if (response.destinations_size() == page_size) {
      response.set_next_page_token(destination.id());
      break;
    }
    *response.add_destinations() = WithoutSecrets(destination);
  }
  return response;
}

absl::StatusOr<v1::TestDestinationResponse> Courier::TestDestination(
    const rpc::Call& call, const v1::TestDestinationRequest& request) const {
  ABSL_ASSIGN_OR_RETURN(const v1::Study study, rpc::GetStudy(ingestion_, call, request.study()));
  ABSL_ASSIGN_OR_RETURN(const Recipient recipient, database_.Read([&](Sql& sql) {
    return outbox::GetRecipient(sql, study.id(), request.destination());
  }));
  const absl::Time now = absl::FromUnixSeconds(absl::ToUnixSeconds(absl::Now()));
  ABSL_RETURN_IF_ERROR(sender_.Send(recipient, TestEvent(study.name(), now), call.draining));
  ABSL_RETURN_IF_ERROR(
      database_.Stage([&](Sql& sql) { return outbox::RetryNow(sql, request.destination()); }));
  news_.Ring();
  return v1::TestDestinationResponse();
}

absl::StatusOr<v1::DeleteDestinationResponse> Courier::DeleteDestination(
    const rpc::Call& call, const v1::DeleteDestinationRequest& request) const {
  ABSL_ASSIGN_OR_RETURN(const v1::Study study, rpc::GetStudy(ingestion_, call, request.study()));
  ABSL_RETURN_IF_ERROR(database_.Write(
      [&](Sql& sql) { return outbox::DeleteDestination(sql, study.id(), request.destination()); }));
  return v1::DeleteDestinationResponse();
}

}  // namespace misa::anomaly
