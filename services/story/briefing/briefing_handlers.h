// Serves the RPCs about briefings, and mails those that are due.

#ifndef MISA_SERVICES_STORY_BRIEFING_BRIEFING_HANDLERS_H_
#define MISA_SERVICES_STORY_BRIEFING_BRIEFING_HANDLERS_H_

#include <stop_token>
#include <string>
#include <vector>

#include "common/base/worker.h"
#include "common/net/mail.h"
#include "common/rpc/router.h"
#include "common/storage/database.h"
#include "misa/v1/briefing.pb.h"
#include "services/story/briefing/schedules.h"
#include "services/story/peers.h"
#include "services/story/places/gazetteer.h"

namespace misa::story {

// A mail is marked as delivered only after the server took it. So a crash between the two repeats
// it, under the same Message-ID, and nothing loses it. One replica at a time mails for a study.
class BriefingHandlers {
 public:
  // `gazetteer` may be null. `database` has had schedules::Migrate(). All three must outlive it.
  BriefingHandlers(storage::Database& database, const Peers& peers, const Gazetteer* gazetteer,
                   net::Mailer mailer);

  void AddTo(rpc::Router& router) const;

 private:
  absl::StatusOr<v1::GetBriefingResponse> Get(const rpc::Call& call,
                                              const v1::GetBriefingRequest& request) const;
  absl::StatusOr<v1::SendBriefingResponse> Send(const rpc::Call& call,
                                                const v1::SendBriefingRequest& request) const;
  absl::StatusOr<v1::SetBriefingScheduleResponse> SetSchedule(
      const rpc::Call& call, const v1::SetBriefingScheduleRequest& request) const;
  absl::StatusOr<v1::ListBriefingSchedulesResponse> ListSchedules(
      const rpc::Call& call, const v1::ListBriefingSchedulesRequest& request) const;
  absl::StatusOr<v1::DeleteBriefingScheduleResponse> DeleteSchedule(
      const rpc::Call& call, const v1::DeleteBriefingScheduleRequest& request) const;

  absl::StatusOr<bool> MailDue(const std::stop_token& stop) const;
  absl::Status MailStudy(const std::string& study_id, const std::stop_token& stop) const;
  absl::StatusOr<v1::Briefing> WriteDue(const std::vector<schedules::Entry>& due,
                                        const std::stop_token& stop) const;

  storage::Database& database_;
  const Peers& peers_;
  const Gazetteer* const gazetteer_;
  const net::Mailer mailer_;
  const Bell never_;  // Only the clock makes a mail due.
  Worker worker_;
};

}  // namespace misa::story

#endif  // MISA_SERVICES_STORY_BRIEFING_BRIEFING_HANDLERS_H_
