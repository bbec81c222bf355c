#include "services/gateway/access/caller.h"

#include <algorithm>

namespace misa::gateway {
namespace {

// The enum's own numbers are in the order in which the roles were added.
int RankOf(v1::Role role) {
  switch (role) {
    case v1::ROLE_CONTRIBUTOR:
      return 1;
    case v1::ROLE_VIEWER:
      return 2;
    case v1::ROLE_EDITOR:
      return 3;
    case v1::ROLE_OWNER:
      return 4;
    default:
      return 0;
  }
}

}  // namespace

bool Includes(v1::Role held, v1::Role needed) {
  return RankOf(needed) > 0 && RankOf(held) >= RankOf(needed);
}

Caller Caller::ServerOwner() {
  return {.name = kServerOwnerName, .roles = {{kAllStudies, v1::ROLE_OWNER}}};
}

v1::Role Caller::RoleIn(const std::string& study_id) const {
  const auto find = [&](const std::string& id) {
    const auto found = roles.find(id);
    return found == roles.end() ? v1::ROLE_UNSPECIFIED : found->second;
  };
  return std::ranges::max({find(study_id), find(kAllStudies)}, {}, RankOf);
}

v1::Role Caller::GreatestRole() const {
  v1::Role greatest = v1::ROLE_UNSPECIFIED;
  for (const auto& [study_id, role] : roles) {
    if (RankOf(role) > RankOf(greatest)) greatest = role;
  }
  return greatest;
}

}  // namespace misa::gateway
