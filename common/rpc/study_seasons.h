// Reads seasons from the ingestion service, and converts their messages.

#ifndef MISA_COMMON_RPC_STUDY_SEASONS_H_
#define MISA_COMMON_RPC_STUDY_SEASONS_H_

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/status.h"
#include "common/rpc/client.h"
#include "common/track/seasons.h"
#include "misa/v1/seasons.pb.h"

namespace misa::rpc {

// By animal uid, at the study's scales and with its users' corrections. An empty `animal` stands
// for all. An animal with no fixes has no entry.
absl::StatusOr<std::map<std::string, std::vector<Season>>> ReadSeasons(
    const Client& ingestion, const Call& call, std::string_view study,
    std::string_view animal = "");

// Leaves the animal unset.
v1::Season ToProto(const Season& season);
v1::SeasonScales ToProto(const SeasonScales& scales);

// For a message that a MISA service wrote.
Season ToSeason(const v1::Season& season);

// Takes from `others` the scales that the message lacks. Does not validate them.
SeasonScales ToScales(const v1::SeasonScales& scales, SeasonScales others = {});

}  // namespace misa::rpc

#endif  // MISA_COMMON_RPC_STUDY_SEASONS_H_
