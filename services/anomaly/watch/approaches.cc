#include "services/anomaly/watch/approaches.h"

#include <algorithm>
#include <map>
#include <set>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"

#include "common/console/format.h"
#include "common/rpc/convert.h"
#include "misa/v1/route.pb.h"
#include "services/anomaly/storage/alerts.h"
#include "services/anomaly/storage/area_warnings.h"
#include "services/anomaly/storage/checkpoints.h"

namespace misa::anomaly {
namespace {

constexpr int kApproachPathCount = 256;  // Gives a chance to within about three points.

// A last fix is too old to forecast from once its tag is overdue, within these bounds. Tags deliver
// with some delay, and one long gap makes a tag's own deadline generous.
constexpr absl::Duration kLeastStaleAge = absl::Hours(48);
constexpr absl::Duration kMostFreshAge = absl::Hours(7 * 24);

enum class Standing { kReporting, kSilent, kUntagged };

// Judges a replayed track by the study's latest fix and not by the clock, so it has warnings too.
absl::StatusOr<Standing> FindStanding(const Sources& sources, const rpc::Call& call,
                                      const v1::Study& study, const WatchedAnimal& animal) {
  if (!animal.silent_time) return Standing::kSilent;
  const absl::Time last = animal.last_fix_time();
  const absl::Time stale_time =
      std::clamp(*animal.silent_time, last + kLeastStaleAge, last + kMostFreshAge);
  const absl::Time now = absl::Now();
  absl::Time present = now;
  if (!animal.is_current) {
    ABSL_ASSIGN_OR_RETURN(const absl::Time latest, sources.FindLatestFixTime(call, study));
    present = std::min(now, latest);
  }
  // A deployment may end with the very fix that is the latest.
  const absl::Time ended_by = present + absl::Milliseconds(1);
  ABSL_ASSIGN_OR_RETURN(const bool untagged, sources.IsUntagged(call, study, animal.id, ended_by));
  if (untagged) return Standing::kUntagged;
  return stale_time < present ? Standing::kSilent : Standing::kReporting;
}

// On which day each path that reaches the region does so, sorted.
std::vector<int> EntryDays(const v1::ForecastRouteResponse& forecast, const geo::Region& region,
                           int horizon_days) {
  std::vector<int> days;
  for (const v1::Path& path : forecast.samples()) {
    geo::Vector from = geo::ToVector(rpc::ToPlace(forecast.origin()));
    for (int day = 0; day < std::min(horizon_days, path.points_size()); ++day) {
      const geo::Vector to = geo::ToVector(rpc::ToPlace(path.points(day)));
      if (region.Touches(std::exchange(from, to), to)) {
        days.push_back(day + 1);
        break;
      }
    }
  }
  std::ranges::sort(days);
  return days;
}

// Its score is the chance over the chosen one, and so may be below 1.
v1::Anomaly Approach(const v1::ForecastRouteResponse& forecast, const rpc::StudyArea& area,
                     const v1::AreaWarning& warning) {
  using console::Count;
  using console::Percent;
  const std::vector<int> days = EntryDays(forecast, area.region, warning.horizon_days());
  v1::Anomaly anomaly;
  if (days.empty()) return anomaly;
  const double chance = static_cast<double>(days.size()) / forecast.samples_size();
  anomaly.set_kind(v1::Anomaly::KIND_AREA_APPROACH);
  anomaly.set_area(area.area.name());
  *anomaly.mutable_start_time() = *anomaly.mutable_detect_time() = forecast.origin().time();
  *anomaly.mutable_fix() = forecast.origin();
  anomaly.set_score(chance / warning.probability());
  anomaly.set_explanation(absl::StrCat(
      "The route forecast (", forecast.model().method(), ") gives it a chance of ", Percent(chance),
      " of entering ", area.area.name(), " within ", Count(warning.horizon_days(), "day"),
      ". Half of the paths that enter do so within ", Count(days[(days.size() - 1) / 2], "day"),
      "."));
  v1::Anomaly::Driver& driver = *anomaly.add_drivers();
  driver.set_input("chance of entering");
  driver.set_unit("%");
  driver.set_seen(100 * chance);
  driver.set_expected(100 * warning.probability());
  driver.set_share(1);
  return anomaly;
}

bool HasOpen(const std::vector<StoredAlert>& open, v1::Anomaly::Kind kind,
             std::string_view area = "") {
  return std::ranges::any_of(open, [&](const StoredAlert& one) {
    return one.alert.anomaly().kind() == kind && one.alert.anomaly().area() == area;
  });
}

absl::StatusOr<std::vector<StoredAlert>> ListOpen(Sql& sql, const WatchedAnimal& animal) {
  ABSL_ASSIGN_OR_RETURN(std::vector<StoredAlert> open,
                        alerts::ListAfter(sql, animal.uid, animal.last_fix_time()));
  std::erase_if(open,
                [](const StoredAlert& one) { return one.alert.state() != v1::Alert::STATE_OPEN; });
  return open;
}

}  // namespace

struct Approaches::Outlook {
  v1::Study study;
  std::set<std::string> warned_areas;             // A warning about any other is withdrawn.
  std::map<std::string, v1::Anomaly> approaches;  // By area. Empty if there was no forecast.
};

absl::StatusOr<std::vector<Edit>> Approaches::Forecast(const rpc::Call& call,
                                                       const WatchedAnimal& animal) const {
  ABSL_ASSIGN_OR_RETURN(const Outlook outlook, LookAhead(call, animal));
  return database_.Write([&](Sql& sql) -> absl::StatusOr<std::vector<Edit>> {
    ABSL_RETURN_IF_ERROR(area_warnings::FinishForecast(sql, animal));
    ABSL_ASSIGN_OR_RETURN(const std::optional<WatchedAnimal> latest, roster::Find(sql, animal.uid));
    ABSL_ASSIGN_OR_RETURN(const std::optional<Checkpoint> head,
                          checkpoints::FindBefore(sql, animal.uid, absl::InfiniteFuture()));
    if (!latest || !head || outlook.study.id().empty()) return std::vector<Edit>();
    ABSL_ASSIGN_OR_RETURN(const std::vector<StoredAlert> open, ListOpen(sql, *latest));
    std::vector<Edit> edits = Decide(open, outlook, *latest);
    ABSL_ASSIGN_OR_RETURN(const auto fated, alerts::ListFinalFates(sql, animal.uid));
    HushIfEnded(EndOfTracking(fated), edits);
    ABSL_RETURN_IF_ERROR(alerts::Apply(sql, {outlook.study, *latest, head->state.recent_fixes()},
                                       edits, absl::Now()));
    return edits;
  });
}

absl::StatusOr<Approaches::Outlook> Approaches::LookAhead(const rpc::Call& call,
                                                          const WatchedAnimal& animal) const {
  const absl::StatusOr<v1::Study> study =
      rpc::GetStudyById(sources_.ingestion(), call, animal.study_id);
  if (absl::IsNotFound(study.status())) return Outlook();
  ABSL_RETURN_IF_ERROR(study.status());
  ABSL_ASSIGN_OR_RETURN(const Areas areas, sources_.FindAreas(call, *study));
  ABSL_ASSIGN_OR_RETURN(const auto warnings, database_.Read([&](Sql& sql) {
    return area_warnings::List(sql, study->id());
  }));
  ABSL_ASSIGN_OR_RETURN(const std::vector<StoredAlert> open,
                        database_.Read([&](Sql& sql) { return ListOpen(sql, animal); }));
  ABSL_ASSIGN_OR_RETURN(const std::vector<StoredAlert> fated, database_.Read([&](Sql& sql) {
    return alerts::ListFinalFates(sql, animal.uid);
  }));
  Outlook outlook{*study};
  v1::ForecastRouteRequest request;
  for (const rpc::StudyArea& area : *areas) {
    const auto warning = warnings.find(area.area.id());
    if (warning == warnings.end()) continue;
    outlook.warned_areas.insert(area.area.name());
    request.set_horizon_days(std::max(request.horizon_days(), warning->second.horizon_days()));
  }
  const bool is_tracked = (animal.is_current || animal.heard_time) && fated.empty() &&
                          !HasOpen(open, v1::Anomaly::KIND_SILENT_TAG);
  if (outlook.warned_areas.empty() || !is_tracked) return outlook;
  ABSL_ASSIGN_OR_RETURN(const Standing standing, FindStanding(sources_, call, *study, animal));
  if (standing == Standing::kUntagged) outlook.warned_areas.clear();
  if (standing != Standing::kReporting) return outlook;

  request.set_study(study->name());
  request.set_animal(animal.id);
  request.set_sample_count(kApproachPathCount);
  const auto forecast = route_.Ask<v1::ForecastRouteResponse>(call, request);
  if (absl::IsFailedPrecondition(forecast.status()) || absl::IsNotFound(forecast.status())) {
    return outlook;
  }
  ABSL_RETURN_IF_ERROR(forecast.status());
  // The forecast may begin inside an area, at a fix that has not been checked yet.
  const geo::Vector origin = geo::ToVector(rpc::ToPlace(forecast->origin()));
  for (const rpc::StudyArea& area : *areas) {
    const auto warning = warnings.find(area.area.id());
    if (warning == warnings.end() || area.region.Contains(origin)) continue;
    outlook.approaches[area.area.name()] = Approach(*forecast, area, warning->second);
  }
  return outlook;
}

std::vector<Edit> Approaches::Decide(const std::vector<StoredAlert>& open, const Outlook& outlook,
                                     const WatchedAnimal& animal) {
  std::vector<Edit> edits;
  const auto raise_if_live = [&](StoredAlert stored) {
    edits.push_back({std::move(stored)});
    if (animal.heard_time) edits.back().events.push_back(v1::AlertEvent::TYPE_RAISED);
  };
  for (const StoredAlert& one : open) {
    const v1::Anomaly& anomaly = one.alert.anomaly();
    if (anomaly.kind() != v1::Anomaly::KIND_AREA_APPROACH) continue;
    const absl::Time end = std::max(animal.last_fix_time(), rpc::ToTime(anomaly.detect_time()));
    const auto now = outlook.approaches.find(anomaly.area());
    if (!outlook.warned_areas.contains(anomaly.area())) {
      edits.push_back(Close(one, v1::Alert::STATE_WITHDRAWN, end));
    } else if (HasOpen(open, v1::Anomaly::KIND_AREA_ENTRY, anomaly.area())) {
      // It came true. An all-clear would mislead, and the entry has an alert of its own.
      edits.push_back({Close(one, v1::Alert::STATE_CLEARED, end).stored});
    } else if (now != outlook.approaches.end() && now->second.score() < 0.5) {
      edits.push_back(Close(one, v1::Alert::STATE_CLEARED, end));
    } else if (now != outlook.approaches.end() && animal.heard_time &&
               !one.alert.has_notify_time() && !one.alert.has_review()) {
      raise_if_live(one);
    }
  }
  for (const auto& [area, approach] : outlook.approaches) {
    if (approach.score() < 1 || HasOpen(open, v1::Anomaly::KIND_AREA_APPROACH, area) ||
        HasOpen(open, v1::Anomaly::KIND_AREA_ENTRY, area)) {
      continue;
    }
    StoredAlert fresh;
    fresh.alert.set_state(v1::Alert::STATE_OPEN);
    *fresh.alert.mutable_anomaly() = approach;
    raise_if_live(std::move(fresh));
  }
  return edits;
}

}  // namespace misa::anomaly
