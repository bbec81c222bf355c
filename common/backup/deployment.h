// Backs up and restores all the services together. The gateway does so.

#ifndef MISA_COMMON_BACKUP_DEPLOYMENT_H_
#define MISA_COMMON_BACKUP_DEPLOYMENT_H_

#include <vector>

#include "absl/functional/function_ref.h"

#include "common/backup/part.h"
#include "common/backup/records.h"
#include "common/base/status.h"
#include "common/rpc/call.h"

namespace misa::backup {

// The deployed services from the top down: the gateway first, and ingestion last.
using Deployment = std::vector<const Part*>;

// Gives `sink` a whole backup. Each part is of a later instant than those above it, so no service
// has read further in the change log than the backup's log goes.
absl::Status BackUp(const rpc::Call& call, const Deployment& deployment, RecordSink sink);

enum class OldData { kRefuse, kReplace };

// Replaces the state of every service with a whole backup's. One that it lacks starts as new. Only
// one restore may run at a time.
//
// All parts are staged, all services paused, all parts applied, and only then is any service
// resumed. So none ever works with a mixture of old and new. `still_allowed` has the last word
// before the pause. A failure before the first part is applied changes nothing. A later one is
// RESTORE_INTERRUPTED, and leaves services paused until another restore succeeds.
absl::Status Restore(const rpc::Call& call, const Deployment& deployment, RecordSource source,
                     OldData old_data, absl::FunctionRef<absl::Status()> still_allowed);

}  // namespace misa::backup

#endif  // MISA_COMMON_BACKUP_DEPLOYMENT_H_
