#include "cli/commands/alerts.h"

#include <algorithm>
#include <functional>
#include <iostream>
#include <set>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/time/clock.h"

#include "cli/output/feature_text.h"
#include "cli/output/files.h"
#include "cli/output/text.h"
#include "common/console/alert_report.h"
#include "common/console/format.h"
#include "common/console/table.h"
#include "common/features/result_tables.h"
#include "common/rpc/convert.h"
#include "common/rpc/study_animals.h"
#include "misa/v1/anomaly.pb.h"
#include "misa/v1/ingestion.pb.h"

namespace misa::cli {
namespace {

using console::EnumWords;

constexpr absl::Duration kCheckPatience = absl::Seconds(30);
constexpr absl::Duration kCheckPollInterval = absl::Milliseconds(100);
constexpr absl::Duration kRewatchDelay = absl::Milliseconds(500);

// A track that ends so long before the study's latest fix is no longer this morning's business.
constexpr int kEndedTrackDays = 90;

std::string DecisionOf(const v1::Review& review) {
  if (review.decision() == v1::Review::DECISION_UNSPECIFIED) return "not reviewed";
  if (review.decision() == v1::Review::DECISION_RESOLVED) {
    return "fate: " + EnumWords(v1::Review::Fate_Name(review.fate()));
  }
  return EnumWords(v1::Review::Decision_Name(review.decision()));
}

std::string DescribeAlert(const v1::Alert& alert, absl::Time now) {
  const v1::Anomaly& anomaly = alert.anomaly();
  std::string text = absl::StrCat(
      alert.id(), "  ", alert.animal(), ": ", console::Headline(anomaly), ", since ",
      console::Minute(anomaly.start_time()), " UTC",
      anomaly.has_clear_time() ? ", over " + console::Minute(anomaly.clear_time()) : "", " (",
      DecisionOf(alert.review()), ")\n", console::DescribeCourse(alert, now, "  "));
  if (alert.has_last_fix())
    absl::StrAppend(&text, "\n  Last fix: ", console::DescribeFix(alert.last_fix()));
  if (!alert.review().note().empty()) absl::StrAppend(&text, "\n  Note: ", alert.review().note());
  return text;
}

// The ids of the animals whose last fix is long before the study's latest.
absl::StatusOr<std::set<std::string>> FindEndedTracks(const Session& session,
                                                      const v1::Study& study) {
  ABSL_ASSIGN_OR_RETURN(const auto animals,
                        rpc::ListAnimals(session.ingestion, session.call, study.name()));
  absl::Time latest = absl::InfinitePast();
  for (const v1::Animal& animal : animals) {
    if (animal.has_last_fix_time()) latest = std::max(latest, rpc::ToTime(animal.last_fix_time()));
  }
  std::set<std::string> ended;
  for (const v1::Animal& animal : animals) {
    if (animal.has_last_fix_time() &&
        latest - rpc::ToTime(animal.last_fix_time()) > kEndedTrackDays * absl::Hours(24)) {
      ended.insert(animal.id());
    }
  }
  return ended;
}

std::string CurrentAlerts(std::vector<v1::Alert> alerts, absl::Time now) {
  if (alerts.empty()) return "no alert needs a look. `misa alerts --all` lists the history.";
  // What nobody has seen to comes first, and what is over comes last.
  std::ranges::stable_sort(alerts, {}, [](const v1::Alert& alert) {
    return std::pair(alert.state() != v1::Alert::STATE_OPEN, alert.review().decision());
  });
  std::set<std::string> animals;
  std::string text;
  for (const v1::Alert& alert : alerts) {
    animals.insert(alert.animal());
    absl::StrAppend(&text, "\n\n", DescribeAlert(alert, now));
  }
  return absl::StrCat(console::Count(std::ssize(alerts), "alert"), " on ",
                      console::Count(animals.size(), "animal"), ".", text);
}

std::string AlertLine(const v1::Alert& alert) {
  return absl::StrCat("\n  ", alert.id(), "  ", alert.animal(), ": ",
                      console::Headline(alert.anomaly()), ", since ",
                      console::Date(alert.anomaly().start_time()), " (", DecisionOf(alert.review()),
                      ")");
}

// An animal that was caught again must not go unwatched without a word.
std::string FatesWithLaterFixes(const v1::ListAlertsResponse& history,
                                const std::set<std::string>& ended_tracks) {
  std::string lines;
  for (const v1::Alert& alert : history.alerts()) {
    if (alert.review().fate() > v1::Review::FATE_ALIVE && !ended_tracks.contains(alert.animal()) &&
        rpc::ToTime(alert.last_fix().time()) > rpc::ToTime(alert.review().time())) {
      lines += AlertLine(alert);
    }
  }
  if (lines.empty()) return "";
  return "\n\nNot watched, though fixes have come since the fate. If the animal wears a tag again, "
         "use `misa alerts reopen ID`:" +
         lines;
}

// The latest first.
absl::StatusOr<v1::ListAlertsResponse> FindAlerts(const Session& session, std::string_view study,
                                                  const AlertFlags& flags) {
  v1::ListAlertsRequest request;
  request.set_study(study);
  request.set_include_history(flags.all);
  ABSL_ASSIGN_OR_RETURN(
      auto all, session.ListFor<v1::ListAlertsResponse>(flags.animals, session.anomaly, request));
  std::ranges::stable_sort(*all.mutable_alerts(), std::greater(), [](const v1::Alert& alert) {
    return rpc::ToTime(alert.anomaly().detect_time());
  });
  return all;
}

// False if the checks that are under way take too long.
absl::StatusOr<bool> AwaitChecks(const Session& session, const v1::Study& study) {
  v1::ListAlertsRequest request;
  request.set_study(study.name());
  request.set_page_size(1);
  for (const absl::Time deadline = absl::Now() + kCheckPatience; absl::Now() < deadline;
       absl::SleepFor(kCheckPollInterval)) {
    ABSL_ASSIGN_OR_RETURN(const auto page,
                          session.anomaly.Ask<v1::ListAlertsResponse>(session.call, request));
    if (page.up_to_date()) return true;
  }
  return false;
}

// `list` has the current alerts of `animals`.
absl::StatusOr<std::string> MorningList(const Session& session, const v1::Study& study,
                                        const std::vector<std::string>& animals,
                                        const v1::ListAlertsResponse& list) {
  ABSL_ASSIGN_OR_RETURN(const std::set<std::string> ended_tracks, FindEndedTracks(session, study));
  ABSL_ASSIGN_OR_RETURN(const auto history,
                        FindAlerts(session, study.name(), {.animals = animals, .all = true}));
  std::vector<v1::Alert> current;
  std::string old_lines;
  for (const v1::Alert& alert : list.alerts()) {
    if (ended_tracks.contains(alert.animal())) {
      old_lines += AlertLine(alert);
    } else {
      current.push_back(alert);
    }
  }
  std::string text = absl::StrCat(
      Title(study), ": ",
      CurrentAlerts(std::move(current), std::min(session.call.view.as_of, absl::Now())));
  if (!old_lines.empty()) {
    absl::StrAppend(&text, "\n\nOn tracks that ended over ", kEndedTrackDays,
                    " days before the study's latest fix:", old_lines);
  }
  text += FatesWithLaterFixes(history, ended_tracks);
  if (!list.alerts().empty())
    text += "\n\nNext: `misa alerts acknowledge ID`, `dismiss ID` or `fate ID FATE`.";
  return text;
}

std::string AlertHistory(const v1::Study& study, const v1::ListAlertsResponse& list) {
  console::Table table(
      {"alert", "animal", "what", "raised (UTC)", "ended", "state", "sent", "review", "note"});
  for (const v1::Alert& alert : list.alerts()) {
    const v1::Anomaly& anomaly = alert.anomaly();
    table.Add({alert.id(), alert.animal(), console::Headline(anomaly),
               console::Minute(anomaly.detect_time()),
               anomaly.has_clear_time() ? console::Date(anomaly.clear_time()) : "",
               EnumWords(v1::Alert::State_Name(alert.state())),
               alert.has_notify_time() ? "yes" : "",
               alert.has_review() ? DecisionOf(alert.review()) : "",
               absl::StrReplaceAll(alert.review().note(), {{"\n", " "}})});
  }
  return absl::StrCat(Title(study), "\n", table.ToString());
}

// Whoever reads the list should learn that others did not get it. Only the owner may ask.
void WarnOfFailingDeliveries(const Session& session, const v1::Study& study) {
  v1::ListDestinationsRequest request;
  request.set_study(study.name());
  const auto listed = session.anomaly.Ask<v1::ListDestinationsResponse>(session.call, request);
  if (!listed.ok()) return;
  for (const v1::Destination& destination : listed->destinations()) {
    if (destination.error_message().empty()) continue;
    console::Warn(
        absl::StrCat("Alerts are not reaching ", destination.address(), ". See `misa notify`."));
  }
}

// Whoever takes back a fate on the wrong alert would think that the animal is watched again.
absl::Status WarnOfStandingFates(const Session& session, std::string_view study,
                                 const std::vector<std::string>& animals) {
  ABSL_ASSIGN_OR_RETURN(const auto history,
                        FindAlerts(session, study, {.animals = animals, .all = true}));
  for (const v1::Alert& alert : history.alerts()) {
    if (alert.review().fate() <= v1::Review::FATE_ALIVE) continue;
    console::Warn(absl::StrCat(alert.animal(), " is still not watched, because of another alert (",
                               DecisionOf(alert.review()), "). `misa alerts reopen ", alert.id(),
                               "` takes that back."));
  }
  return absl::OkStatus();
}

absl::Status PrintEvent(const Session& session, const v1::AlertEvent& event) {
  ABSL_RETURN_IF_ERROR(session.Show(
      event, absl::StrCat(event.sequence(), " ", console::Headline(event), "\n",
                          DescribeAlert(event.alert(), rpc::ToTime(event.time())), "\n")));
  return std::cout.flush() ? absl::OkStatus() : absl::AbortedError("Cannot write the events.");
}

}  // namespace

absl::Status ListAlerts(const Session& session, const AlertFlags& flags) {
  ABSL_ASSIGN_OR_RETURN(const v1::Study study, session.FindStudy());
  ABSL_ASSIGN_OR_RETURN(const bool up_to_date, AwaitChecks(session, study));
  ABSL_ASSIGN_OR_RETURN(auto all, FindAlerts(session, study.name(), flags));
  all.set_up_to_date(up_to_date);
  if (session.flags.format == "csv") {
    const std::vector<v1::Alert> alerts(all.alerts().begin(), all.alerts().end());
    ABSL_RETURN_IF_ERROR(PrintFile(ToCsv(features::AlertTable(alerts), study)));
  } else if (flags.all || session.flags.json()) {
    ABSL_RETURN_IF_ERROR(session.Show(all, AlertHistory(study, all)));
  } else {
    ABSL_ASSIGN_OR_RETURN(const std::string text, MorningList(session, study, flags.animals, all));
    console::Say(text);
  }
  if (!up_to_date) console::Warn("Some animals are still being checked, so this list may change.");
  WarnOfFailingDeliveries(session, study);
  return absl::OkStatus();
}

absl::Status ReviewAlerts(const Session& session, v1::Review::Decision decision,
                          const ReviewFlags& flags) {
  ABSL_ASSIGN_OR_RETURN(auto request, session.NewRequest<v1::ReviewAlertRequest>());
  request.mutable_review()->set_decision(decision);
  request.mutable_review()->set_fate(flags.fate);
  request.mutable_review()->set_note(flags.note);
  std::vector<std::string> animals;
  for (const std::string& id : flags.alerts) {
    request.set_alert(id);
    ABSL_ASSIGN_OR_RETURN(const auto response,
                          session.anomaly.Ask<v1::ReviewAlertResponse>(session.call, request));
    const v1::Alert& alert = response.alert();
    ABSL_RETURN_IF_ERROR(session.Show(
        response, absl::StrCat(alert.animal(), ", ", console::Headline(alert.anomaly()), " (",
                               DecisionOf(alert.review()), ").")));
    animals.emplace_back(alert.animal());
  }
  if (decision == v1::Review::DECISION_REOPENED || flags.fate == v1::Review::FATE_ALIVE) {
    ABSL_RETURN_IF_ERROR(WarnOfStandingFates(session, request.study(), animals));
  }
  if (flags.fate > v1::Review::FATE_ALIVE && !session.flags.json()) {
    console::Say(
        "The animal gets no more alerts or all-clears until you use `misa alerts reopen` on this "
        "one.\nTo keep its later fixes out of exports and models, end its deployment with `misa "
        "deployments trim`.");
  }
  return absl::OkStatus();
}

absl::Status WatchAlerts(const Session& session, std::optional<int64_t> after_sequence) {
  ABSL_ASSIGN_OR_RETURN(auto request, session.NewRequest<v1::WatchAlertsRequest>());
  bool ever_connected = false;
  while (true) {
    if (after_sequence) request.set_after_sequence(*after_sequence);
    bool connected = false;
    absl::Status ended = session.anomaly.Stream<v1::WatchAlertsResponse>(
        session.call, request, [&](const v1::WatchAlertsResponse& message) {
          if (!std::exchange(connected, true)) console::Warn("Watching for alerts.");
          after_sequence = message.sequence();
          return message.has_event() ? PrintEvent(session, message.event()) : absl::OkStatus();
        });
    ever_connected |= connected;
    if (!ever_connected || !(absl::IsUnavailable(ended) || absl::IsCancelled(ended))) return ended;
    if (connected) console::Warn("The server is away. Nothing will be missed.");
    absl::SleepFor(kRewatchDelay);
  }
}

absl::Status SetAreaWarning(const Session& session, const WarningFlags& flags) {
  ABSL_ASSIGN_OR_RETURN(auto request, session.NewRequest<v1::SetAreaWarningRequest>());
  request.mutable_area_warning()->set_area(flags.area);
  request.mutable_area_warning()->set_probability(flags.chance);
  request.mutable_area_warning()->set_horizon_days(flags.days);
  ABSL_ASSIGN_OR_RETURN(const auto response,
                        session.anomaly.Ask<v1::SetAreaWarningResponse>(session.call, request));
  return session.Show(
      response,
      absl::StrCat("MISA warns when an animal has a chance of ", console::Percent(flags.chance),
                   " or more of entering ", flags.area, " within ",
                   console::Count(flags.days, "day"), ".", Notes(response.warnings())));
}

absl::Status DeleteAreaWarning(const Session& session, const std::string& area) {
  ABSL_ASSIGN_OR_RETURN(auto request, session.NewRequest<v1::DeleteAreaWarningRequest>());
  request.set_area(area);
  ABSL_ASSIGN_OR_RETURN(const auto response,
                        session.anomaly.Ask<v1::DeleteAreaWarningResponse>(session.call, request));
  return session.Show(response, absl::StrCat("Only entries into ", area, " raise alerts now."));
}

absl::Status ListAreaWarnings(const Session& session) {
  ABSL_ASSIGN_OR_RETURN(const auto request, session.NewRequest<v1::ListAreaWarningsRequest>());
  ABSL_ASSIGN_OR_RETURN(
      const auto all, session.anomaly.ListAll<v1::ListAreaWarningsResponse>(session.call, request));
  console::Table table({"area", "chance", "days"});
  for (const v1::AreaWarning& warning : all.area_warnings()) {
    table.Add({warning.area(), console::Percent(warning.probability()),
               absl::StrCat(warning.horizon_days())});
  }
  return session.Show(all, all.area_warnings().empty()
                               ? "No area has a warning. Set one with `misa alerts warn AREA`."
                               : table.ToString());
}

}  // namespace misa::cli
