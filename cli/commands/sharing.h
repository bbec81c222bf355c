// `misa public` and `misa submissions`.

#ifndef MISA_CLI_COMMANDS_SHARING_H_
#define MISA_CLI_COMMANDS_SHARING_H_

#include <string>

#include "cli/session.h"
#include "common/base/status.h"

namespace misa::cli {

// An animal or an area.
struct HidingFlags {
  std::string animal;
  std::string area;
};

struct SightingFlags {
  std::string animal;
  std::string at;
  double latitude = 0;
  double longitude = 0;
  float error_m = 0;
  std::string note;
};

// Says whether the study is published, what the public would see, and what is hidden.
absl::Status ShowPublicSide(const Session& session);
absl::Status SetPublished(const Session& session, bool published);
absl::Status SetHidden(const Session& session, const HidingFlags& flags, bool hidden);

absl::Status SubmitSighting(const Session& session, const SightingFlags& flags);
absl::Status ListSubmissions(const Session& session);
absl::Status ReviewSubmission(const Session& session, const std::string& id, bool accepted);

}  // namespace misa::cli

#endif  // MISA_CLI_COMMANDS_SHARING_H_
