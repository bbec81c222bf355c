#ifndef MISA_SERVICES_ANOMALY_SEASON_RANKS_H_
#define MISA_SERVICES_ANOMALY_SEASON_RANKS_H_

#include <vector>

#include "common/base/status.h"
#include "common/rpc/client.h"
#include "misa/v1/anomaly.pb.h"
#include "misa/v1/catalog.pb.h"
#include "services/anomaly/models.h"

namespace misa::anomaly {

using SeasonRanks = std::vector<v1::SeasonScore>;

// Every finished season that the call's view shows of a study, the most unusual first. It reads all
// the tracks, one at a time.
absl::StatusOr<SeasonRanks> RankSeasons(const rpc::Client& ingestion, const rpc::Call& call,
                                        const v1::Study& study, const Models& models);

}  // namespace misa::anomaly

#endif  // MISA_SERVICES_ANOMALY_SEASON_RANKS_H_
