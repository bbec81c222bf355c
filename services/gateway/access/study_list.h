#ifndef MISA_SERVICES_GATEWAY_ACCESS_STUDY_LIST_H_
#define MISA_SERVICES_GATEWAY_ACCESS_STUDY_LIST_H_

#include "common/base/status.h"
#include "common/rpc/client.h"
#include "misa/v1/ingestion.pb.h"
#include "services/gateway/access/caller.h"

namespace misa::gateway {

// Answers ListStudies with what GetStudy would give the caller, each study in the view that they
// have of it. Neither a page's length nor its token tells of the others.
absl::StatusOr<v1::ListStudiesResponse> ListVisibleStudies(const rpc::Client& ingestion,
                                                           const rpc::Call& call,
                                                           const Caller& caller,
                                                           const v1::ListStudiesRequest& request);

}  // namespace misa::gateway

#endif  // MISA_SERVICES_GATEWAY_ACCESS_STUDY_LIST_H_
