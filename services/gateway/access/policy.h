// Who may call what. Pure functions of the caller, the RPC's options and the studies that it names.

#ifndef MISA_SERVICES_GATEWAY_ACCESS_POLICY_H_
#define MISA_SERVICES_GATEWAY_ACCESS_POLICY_H_

#include <optional>
#include <string>

#include "common/base/status.h"
#include "common/rpc/methods.h"
#include "misa/v1/annotations.pb.h"
#include "services/gateway/access/caller.h"

namespace misa::gateway {

// What an RPC declares.
struct Rule {
  static Rule Of(const rpc::Method& method);

  v1::Role role = v1::ROLE_UNSPECIFIED;
  v1::Scope scope = v1::SCOPE_UNSPECIFIED;
  bool open_to_public = false;
};

// What an admitted caller sees. A call about several studies gets the least that any allows.
enum class Sight {
  kPublic,   // The public view, whatever they ask for.
  kAsAsked,  // The view that their headers ask for.
};

struct StudyStanding {
  std::string id;
  bool published = false;
};

// Refuses what no request could make right, so that it need not be read.
absl::Status CheckMethod(const Caller& caller, const Rule& rule);

// Whether the caller may make the call as they ask, whichever studies it names.
bool IsAllowedEverywhere(const Caller& caller, const Rule& rule);

// Judges a call about one study, which is nothing if it does not exist. To a caller who may not
// know of the study, the answer is `not_found` either way.
absl::StatusOr<Sight> JudgeInStudy(const Caller& caller, const Rule& rule,
                                   const std::optional<StudyStanding>& study,
                                   const absl::Status& not_found);

// Judges a call that reaches beyond any one study.
absl::StatusOr<Sight> JudgeInAllStudies(const Caller& caller, v1::Role needed);

// Judges a call that reads nothing of a study, or only what the gateway picks for the caller.
absl::StatusOr<Sight> JudgeInAnyStudy(const Caller& caller, const Rule& rule);

absl::Status TokenRequired();

}  // namespace misa::gateway

#endif  // MISA_SERVICES_GATEWAY_ACCESS_POLICY_H_
