// A Movebank study's name, citation and licence.

#ifndef MISA_SERVICES_INGESTION_MOVEBANK_CREDIT_H_
#define MISA_SERVICES_INGESTION_MOVEBANK_CREDIT_H_

#include <cstdint>

#include "common/base/status.h"
#include "common/rpc/call.h"
#include "misa/v1/movebank.pb.h"
#include "services/ingestion/movebank/client.h"
#include "services/ingestion/rows/records.h"

namespace misa::ingestion::movebank {

// Fails with MOVEBANK_STUDY_NOT_FOUND, or as the client does.
absl::StatusOr<v1::MovebankStudy> FetchStudy(Client& client, const rpc::Call& call,
                                             int64_t movebank_id, Consent& consent);

// Gives the study the citation and the licence of `source`, each only if it differs from that of
// `earlier`: what a user wrote in MISA stays until the owner changes it in Movebank.
void ApplyCredit(const v1::MovebankStudy& source, const v1::MovebankStudy& earlier,
                 StudyRecord& study);

}  // namespace misa::ingestion::movebank

#endif  // MISA_SERVICES_INGESTION_MOVEBANK_CREDIT_H_
