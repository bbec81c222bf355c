#include "services/anomaly/watch/watch.h"

#include <algorithm>
#include <utility>

#include "absl/time/clock.h"

#include "common/base/metrics.h"
#include "common/console/alert_report.h"
#include "services/anomaly/storage/alerts.h"
#include "services/anomaly/storage/outbox.h"

namespace misa::anomaly {
namespace {

// How long an animal whose check failed stands back, so that it holds up no others.
constexpr absl::Duration kFailedCheckDelay = absl::Seconds(30);

prometheus::Counter& RaisedCounter(v1::Anomaly::Kind kind) {
  return metrics::Counter("misa_alerts_raised_total", "Alerts that were sent out, by kind.",
                          {{"kind", console::KindName(kind)}});
}

absl::Status PublishGauges(Sql& sql) {
  ABSL_ASSIGN_OR_RETURN(auto open_counts, alerts::CountOpen(sql));
  for (int kind = 1; kind <= v1::Anomaly::Kind_MAX; ++kind) {
    metrics::Gauge("misa_alerts_open", "Open alerts that are neither dismissed nor resolved.",
                   {{"kind", console::KindName(static_cast<v1::Anomaly::Kind>(kind))}})
        .Set(open_counts[kind]);
  }
  ABSL_ASSIGN_OR_RETURN(const int64_t waiting_count, outbox::CountWaiting(sql));
  metrics::Gauge("misa_alert_outbox_size", "Deliveries that wait.").Set(waiting_count);
  ABSL_ASSIGN_OR_RETURN(const int64_t unchecked_count, roster::CountUnchecked(sql));
  metrics::Gauge("misa_unchecked_animals", "Animals that wait for a check.").Set(unchecked_count);
  return absl::OkStatus();
}

}  // namespace

Watch::Watch(storage::Database& database, const Sources& sources, Bell& news, Options options)
    : database_(database),
      sources_(sources),
      news_(news),
      checker_(database, sources, options.silence_grace),
      follower_(database, sources.ingestion(),
                {.wants = [](const v1::Change&) { return true; },
                 .apply =
                     [](Sql& sql, const v1::Change& change) {
                       return roster::ApplyChange(sql, change, absl::Now());
                     },
                 .committed = [this] { checks_.Ring(); }}) {
  // A series must exist before its first event for a rate to see that.
  for (int kind = 1; kind <= v1::Anomaly::Kind_MAX; ++kind) {
    RaisedCounter(static_cast<v1::Anomaly::Kind>(kind));
  }
  if (options.route) {
    approaches_.emplace(database, sources, *std::move(options.route));
    workers_.emplace_back("forecast for area warnings", forecasts_,
                          std::bind_front(&Watch::ForecastOne, this));
  }
  workers_.emplace_back("keep the alerts' clock", never_, std::bind_front(&Watch::Tick, this));
  for (int i = 0; i <= options.thread_count; ++i) {
    workers_.emplace_back("check an animal", checks_,
                          std::bind_front(&Watch::CheckOne, this, i == 0));
  }
}

absl::StatusOr<bool> Watch::IsUpToDate(const v1::Study& study) const {
  ABSL_ASSIGN_OR_RETURN(auto versions, sources_.models().ServingVersions());
  return database_.Read([&](Sql& sql) -> absl::StatusOr<bool> {
    ABSL_ASSIGN_OR_RETURN(const int64_t cursor, training::ChangeFollower::ReadCursor(sql));
    if (cursor < study.revision()) return false;
    return roster::IsChecked(sql, study.id(), versions[study.id()]);
  });
}

absl::Status Watch::WhilePaused(absl::FunctionRef<absl::Status()> body) const {
  const absl::WriterMutexLock lock(pause_);
  return body();
}

absl::StatusOr<bool> Watch::CheckOne(bool only_live, const std::stop_token& stop) {
  ABSL_ASSIGN_OR_RETURN(const std::vector<std::string> due, database_.Read([&](Sql& sql) {
    return roster::ListDue(sql, only_live, absl::Now());
  }));
  return database_.WorkOnOne("check", due,
                             [&](const std::string& uid) { return Check(uid, stop); });
}

absl::Status Watch::Check(const std::string& uid, const std::stop_token& stop) {
  const absl::ReaderMutexLock lock(pause_);
  const absl::StatusOr<std::vector<Edit>> edits = checker_.Check({.stop = stop}, uid);
  if (edits.ok()) {
    Announce(*edits);
    forecasts_.Ring();
  } else if (!absl::IsUnavailable(edits.status()) && !stop.stop_requested()) {
    ABSL_RETURN_IF_ERROR(database_.Stage([&](Sql& sql) {
      return roster::PostponeCheck(sql, uid, absl::Now() + kFailedCheckDelay);
    }));
  }
  return edits.status();
}

absl::StatusOr<bool> Watch::ForecastOne(const std::stop_token& stop) {
  ABSL_ASSIGN_OR_RETURN(const std::optional<WatchedAnimal> animal,
                        database_.Read(roster::NextToForecast));
  if (!animal) return false;
  ABSL_ASSIGN_OR_RETURN(const std::vector<Edit> edits,
                        approaches_->Forecast({.stop = stop}, *animal));
  Announce(edits);
  return true;
}

absl::StatusOr<bool> Watch::Tick(const std::stop_token&) {
  ABSL_ASSIGN_OR_RETURN(const auto versions, sources_.models().ServingVersions());
  ABSL_RETURN_IF_ERROR(database_.Stage(
      [&](Sql& sql) { return roster::OrderDueChecks(sql, versions, absl::Now()); }));
  checks_.Ring();
  ABSL_RETURN_IF_ERROR(database_.Read(PublishGauges));
  return false;
}

void Watch::Announce(const std::vector<Edit>& edits) {
  for (const Edit& edit : edits) {
    if (edit.Raises()) RaisedCounter(edit.stored.alert.anomaly().kind()).Increment();
  }
  if (std::ranges::any_of(edits, [](const Edit& edit) { return !edit.events.empty(); }))
    news_.Ring();
}

}  // namespace misa::anomaly
