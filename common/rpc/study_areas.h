// Reads a study's areas from the ingestion service.

#ifndef MISA_COMMON_RPC_STUDY_AREAS_H_
#define MISA_COMMON_RPC_STUDY_AREAS_H_

#include <string_view>
#include <vector>

#include "common/base/status.h"
#include "common/geo/region.h"
#include "common/rpc/client.h"
#include "misa/v1/areas.pb.h"

namespace misa::rpc {

struct StudyArea {
  v1::NamedArea area;  // Without its outline.
  geo::Region region;
};

// By name. They stay the same for as long as the study's `area_revision` does.
absl::StatusOr<std::vector<StudyArea>> ReadAreas(const Client& ingestion, const Call& call,
                                                 std::string_view study);

// The message has no buffer, which is in the NamedArea around it.
v1::AreaOutline ToProto(const geo::Outline& outline);
// For a message that a MISA service wrote.
geo::Outline ToOutline(const v1::NamedArea& area);

}  // namespace misa::rpc

#endif  // MISA_COMMON_RPC_STUDY_AREAS_H_
