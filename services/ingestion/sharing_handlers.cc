#include "services/ingestion/sharing_handlers.h"

#include <string>
#include <utility>

#include "services/ingestion/handling.h"
#include "services/ingestion/messages.h"
#include "services/ingestion/storage/submissions.h"
#include "services/ingestion/writing/annotate.h"
#include "services/ingestion/writing/import.h"

namespace misa::ingestion {
namespace {

absl::StatusOr<v1::ReviewSubmissionResponse> Accept(Editor& editor, const std::string& study,
                                                    const v1::Submission& submission) {
  ABSL_ASSIGN_OR_RETURN(const std::vector<Fix> fixes, rpc::ReadFixes(submission.fixes(), "fixes"));
  ABSL_ASSIGN_OR_RETURN(const AppendReport report,
                        Append(editor, {study, submission.animal(), submission.tag(), absl::Now()},
                               fixes, rpc::ToReadings(submission.fixes())));
  const v1::AppendFixesResponse appended = ToProto(report);
  v1::ReviewSubmissionResponse response;
  response.set_stored_count(appended.stored_count());
  *response.mutable_set_aside() = appended.set_aside();
  return response;
}

}  // namespace

void SharingHandlers::AddHandlers(rpc::Router& router) const {
  router.Add(this, &SharingHandlers::SetHidden);
  router.Add(this, &SharingHandlers::Submit);
  router.Add(this, &SharingHandlers::List);
  router.Add(this, &SharingHandlers::Review);
}

absl::StatusOr<v1::SetHiddenFromPublicResponse> SharingHandlers::SetHidden(
    const rpc::Call& /*call*/, const v1::SetHiddenFromPublicRequest& request) const {
  if (!request.has_hidden() || !(request.has_animal() || request.has_area())) {
    return InvalidArgument("SUBJECT_REQUIRED", "Give an animal or an area, and set `hidden`.");
  }
  ABSL_RETURN_IF_ERROR(
      request.has_animal()
          ? SetAnimalHidden(editor_, request.study(), request.animal(), request.hidden())
          : SetAreaHidden(editor_, request.study(), request.area(), request.hidden()));
  v1::SetHiddenFromPublicResponse response;
  ABSL_ASSIGN_OR_RETURN(*response.mutable_public_study(),
                        ReadStudy(database_, {.view = {.is_public = true}}, request.study(),
                                  [](const StudyView& study) { return study.DescribeStudy(); }));
  return response;
}

absl::StatusOr<v1::SubmitFixesResponse> SharingHandlers::Submit(
    const rpc::Call& /*call*/, const v1::SubmitFixesRequest& request) const {
  v1::Submission offer;
  offer.set_animal(request.animal());
  offer.set_tag(request.tag());
  *offer.mutable_fixes() = request.fixes();
  offer.set_note(request.note());
  offer.set_caller_name(request.caller_name());
  v1::SubmitFixesResponse response;
  ABSL_ASSIGN_OR_RETURN(
      *response.mutable_submission(), database_.Write([&](Sql& sql) -> absl::StatusOr<std::string> {
        ABSL_ASSIGN_OR_RETURN(const StudyRecord study, catalog::GetStudy(sql, request.study()));
        return submissions::Add(sql, study, offer, absl::Now());
      }));
  return response;
}

absl::StatusOr<v1::ListSubmissionsResponse> SharingHandlers::List(
    const rpc::Call& call, const v1::ListSubmissionsRequest& request) const {
  ABSL_RETURN_IF_ERROR(RequirePreciseView(call.view.is_public, "Submissions"));
  ABSL_ASSIGN_OR_RETURN(const Page page, PageOf(request));
  ABSL_ASSIGN_OR_RETURN(auto waiting,
                        ReadStudy(database_, call, request.study(), [&](const StudyView& study) {
                          return submissions::List(study.sql(), study.record(), WithOneMore(page));
                        }));
  PageFiller filler(page, &v1::ListSubmissionsResponse::mutable_submissions);
  for (v1::Submission& submission : waiting) {
    const std::string position = submissions::PositionOf(submission);
    if (!filler.Add(position, std::move(submission))) break;
  }
  return std::move(filler).Finish();
}

absl::StatusOr<v1::ReviewSubmissionResponse> SharingHandlers::Review(
    const rpc::Call& call, const v1::ReviewSubmissionRequest& request) const {
  const bool accepted = request.decision() == v1::ReviewSubmissionRequest::DECISION_ACCEPT;
  if (!accepted && request.decision() != v1::ReviewSubmissionRequest::DECISION_REJECT) {
    return InvalidArgument("INVALID_DECISION", "Decide DECISION_ACCEPT or DECISION_REJECT.");
  }
  ABSL_ASSIGN_OR_RETURN(const v1::Submission submission,
                        ReadStudy(database_, call, request.study(), [&](const StudyView& study) {
                          return submissions::Get(study.sql(), study.record(),
                                                  request.submission());
                        }));
  v1::ReviewSubmissionResponse response;
  if (accepted) {
    // After a crash between the two writes it is still listed, and accepting it adds nothing twice.
    ABSL_ASSIGN_OR_RETURN(response, Accept(editor_, request.study(), submission));
  }
  ABSL_RETURN_IF_ERROR(
      database_.Write([&](Sql& sql) { return submissions::Delete(sql, submission); }));
  return response;
}

}  // namespace misa::ingestion
