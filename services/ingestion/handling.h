// What the handlers of all of ingestion's RPCs share.

#ifndef MISA_SERVICES_INGESTION_HANDLING_H_
#define MISA_SERVICES_INGESTION_HANDLING_H_

#include <string_view>
#include <type_traits>
#include <utility>

#include "absl/time/clock.h"

#include "common/base/status.h"
#include "common/rpc/call.h"
#include "common/rpc/convert.h"
#include "common/rpc/upload.h"
#include "services/ingestion/queries/paging.h"
#include "services/ingestion/queries/study_view.h"
#include "services/ingestion/writing/stage.h"

namespace misa::ingestion {

// Passes `body` a StudyView of one snapshot, in the call's view.
template <typename Body>
auto ReadStudy(storage::Database& database, const rpc::Call& call, std::string_view study,
               Body body) {
  return database.Read([&](Sql& sql) -> std::invoke_result_t<Body, const StudyView&> {
    ABSL_ASSIGN_OR_RETURN(StudyRecord record, catalog::GetStudy(sql, study));
    ABSL_ASSIGN_OR_RETURN(const StudyView view,
                          StudyView::Open(sql, std::move(record), call.view, absl::Now()));
    return body(view);
  });
}

inline CancelCheck CheckOf(const rpc::Call& call) {
  return [&call] { return call.Check(); };
}

absl::StatusOr<Page> PageOf(const auto& request) {
  ABSL_ASSIGN_OR_RETURN(const int size, rpc::ReadPageSize(request.page_size()));
  return ReadPage(size, request.page_token());
}

// A bound that the request lacks is open.
absl::StatusOr<TimeRange> ReadTimes(const auto& request) {
  TimeRange times = TimeRange::All();
  if (request.has_start_time()) {
    ABSL_ASSIGN_OR_RETURN(const absl::Time start,
                          rpc::ReadTime(request.start_time(), "start_time"));
    times.start_ms = absl::ToUnixMillis(start);
  }
  if (request.has_end_time()) {
    ABSL_ASSIGN_OR_RETURN(const absl::Time end, rpc::ReadTime(request.end_time(), "end_time"));
    times.end_ms = absl::ToUnixMillis(end);
  }
  return times;
}

}  // namespace misa::ingestion

#endif  // MISA_SERVICES_INGESTION_HANDLING_H_
