// Reads more tracks than fit in memory. study_tracks.cc defines it.

#ifndef MISA_COMMON_RPC_TRACK_STREAM_H_
#define MISA_COMMON_RPC_TRACK_STREAM_H_

#include <string_view>

#include "absl/functional/function_ref.h"

#include "common/rpc/study_tracks.h"

namespace misa::rpc {

// As ReadStudy(), but hands each animal over once its track is whole, and keeps none.
absl::StatusOr<v1::Study> StreamStudy(const Client& ingestion, const Call& call,
                                      std::string_view name, absl::Duration fix_spacing,
                                      absl::FunctionRef<void(const v1::Study&, AnimalTrack)> visit);

}  // namespace misa::rpc

#endif  // MISA_COMMON_RPC_TRACK_STREAM_H_
