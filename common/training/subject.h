// Reads whom a question to a model is about: a stored animal, or a history that came with it.

#ifndef MISA_COMMON_TRAINING_SUBJECT_H_
#define MISA_COMMON_TRAINING_SUBJECT_H_

#include <string>
#include <string_view>
#include <vector>

#include "common/base/status.h"
#include "common/rpc/client.h"
#include "common/rpc/study_tracks.h"
#include "common/track/track.h"
#include "common/track/view.h"
#include "misa/v1/types.pb.h"

namespace misa::training {

using InlineHistory = google::protobuf::RepeatedPtrField<v1::Fix>;

absl::Status RequireAnimalOrHistory(std::string_view animal, const InlineHistory& history);

// At least one fix, in strictly increasing time, and none after the view's as-of time.
absl::StatusOr<rpc::AnimalTrack> ReadHistory(const InlineHistory& history, const View& view);

// The ModelTaxon() of an inline history, which must be one of the study's.
absl::StatusOr<std::string> ReadTaxon(const v1::Study& study, std::string_view taxon);

// Fails if the study that a later read found is another, or shows the public something else, so
// that what was read is not kept under the first one's key.
absl::Status RequireSameStudy(const v1::Study& first, const v1::Study& later, const View& view);

// The track of the one animal of `study` that `request` names. It has at least one fix.
absl::StatusOr<rpc::AnimalTrack> ReadAnimal(const rpc::Client& ingestion, const rpc::Call& call,
                                            const v1::Study& study,
                                            const v1::ReadTracksRequest& request);

}  // namespace misa::training

#endif  // MISA_COMMON_TRAINING_SUBJECT_H_
