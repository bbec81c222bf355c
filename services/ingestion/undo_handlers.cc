#include "services/ingestion/undo_handlers.h"

#include <limits>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"

#include "services/ingestion/handling.h"
#include "services/ingestion/writing/undo.h"

namespace misa::ingestion {
namespace {

v1::PastImport ToPastImport(const ImportRecord& import) {
  v1::PastImport message;
  message.set_id(absl::StrCat(import.number));
  *message.mutable_create_time() = rpc::ToProto(absl::FromUnixMillis(import.time_ms));
  message.set_source(import.source);
  message.set_row_count(import.row_count);
  message.set_stored_count(import.stored_count);
  return message;
}

}  // namespace

void UndoHandlers::AddHandlers(rpc::Router& router) const {
  router.Add(this, &UndoHandlers::List);
  router.Add(this, &UndoHandlers::Undo);
}

absl::StatusOr<v1::ListImportsResponse> UndoHandlers::List(
    const rpc::Call& call, const v1::ListImportsRequest& request) const {
  ABSL_RETURN_IF_ERROR(RequirePreciseView(call.view.is_public, "Imports"));
  ABSL_ASSIGN_OR_RETURN(const Page page, PageOf(request));
  int64_t end_number = std::numeric_limits<int64_t>::max();
  if (!page.after.empty() && !absl::SimpleAtoi(page.after, &end_number)) return InvalidPageToken();
  ABSL_ASSIGN_OR_RETURN(
      const auto imports, ReadStudy(database_, call, request.study(), [&](const StudyView& study) {
        return import_log::List(study.sql(), study.record(), end_number, WithOneMore(page).size);
      }));
  PageFiller filler(page, &v1::ListImportsResponse::mutable_imports);
  for (const ImportRecord& import : imports) {
    if (!filler.Add(absl::StrCat(import.number), ToPastImport(import))) break;
  }
  return std::move(filler).Finish();
}

absl::StatusOr<v1::UndoImportResponse> UndoHandlers::Undo(
    const rpc::Call& call, const v1::UndoImportRequest& request) const {
  ABSL_ASSIGN_OR_RETURN(const UndoReport report,
                        UndoImport(editor_, request.study(), request.import_id(), CheckOf(call)));
  v1::UndoImportResponse response;
  *response.mutable_undone() = ToPastImport(report.import);
  response.mutable_deleted_animals()->Assign(report.deleted_animals.begin(),
                                             report.deleted_animals.end());
  ABSL_ASSIGN_OR_RETURN(*response.mutable_study(),
                        ReadStudy(database_, call, request.study(),
                                  [](const StudyView& study) { return study.DescribeStudy(); }));
  return response;
}

}  // namespace misa::ingestion
