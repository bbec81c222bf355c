// Reads and writes the fixes that wait for an editor, within the caller's transaction. They are no
// part of a study, so they raise no revision.

#ifndef MISA_SERVICES_INGESTION_STORAGE_SUBMISSIONS_H_
#define MISA_SERVICES_INGESTION_STORAGE_SUBMISSIONS_H_

#include <string>
#include <string_view>
#include <vector>

#include "absl/time/time.h"

#include "common/base/status.h"
#include "misa/v1/sharing.pb.h"
#include "services/ingestion/storage/catalog.h"

namespace misa::ingestion::submissions {

inline constexpr int kMaxFixCount = 1000;
inline constexpr int kMaxCountPerSender = 1000;

// Checks an offer and gives it an id, which it returns. An offer that is waiting is not added
// again.
absl::StatusOr<std::string> Add(Sql& sql, const StudyRecord& study, v1::Submission offer,
                                absl::Time now);

// What List() orders by, and takes as `page.after`.
std::string PositionOf(const v1::Submission& submission);

absl::StatusOr<std::vector<v1::Submission>> List(Sql& sql, const StudyRecord& study,
                                                 const Page& page);
absl::StatusOr<v1::Submission> Get(Sql& sql, const StudyRecord& study, std::string_view id);
absl::Status Delete(Sql& sql, const v1::Submission& submission);

}  // namespace misa::ingestion::submissions

#endif  // MISA_SERVICES_INGESTION_STORAGE_SUBMISSIONS_H_
