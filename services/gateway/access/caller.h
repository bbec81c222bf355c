#ifndef MISA_SERVICES_GATEWAY_ACCESS_CALLER_H_
#define MISA_SERVICES_GATEWAY_ACCESS_CALLER_H_

#include <map>
#include <string>

#include "misa/v1/annotations.pb.h"

namespace misa::gateway {

// What `caller_name` says of the server's owner. No token may take it.
inline constexpr char kServerOwnerName[] = "owner";

// The key of a role that holds in every study, present and future. No study has this id.
inline constexpr char kAllStudies[] = "";

// By the study's id, so that a role follows a study through its names.
using Roles = std::map<std::string, v1::Role>;

// Whether whoever has the role `held` may do what `needed` may. No role includes, or is included
// in, one that is unspecified or unknown.
bool Includes(v1::Role held, v1::Role needed);

// Who is calling. The default is the public.
struct Caller {
  static Caller ServerOwner();

  bool is_anonymous() const { return name.empty(); }

  // The greater of the roles in that study and in all.
  v1::Role RoleIn(const std::string& study_id) const;
  v1::Role GreatestRole() const;

  std::string name;
  std::string token_id;  // Empty for the public and for the server's owner.
  Roles roles;
};

}  // namespace misa::gateway

#endif  // MISA_SERVICES_GATEWAY_ACCESS_CALLER_H_
