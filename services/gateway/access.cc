#include "services/gateway/access.h"

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"

namespace misa::gateway {
namespace {

// "[::1]:8080" gives "::1".
std::string HostWithoutPort(const std::string& host) {
  if (host.starts_with('[')) return host.substr(1, host.find(']') - 1);
  return host.substr(0, host.find(':'));
}

}  // namespace

absl::Status Access::Require(const rpc::Caller& caller, v1::Role role) const {
  if (role == v1::ROLE_UNSPECIFIED) {
    return Error(absl::StatusCode::kPermissionDenied, "NO_ROLE_DECLARED",
                 "This method declares no role, so the gateway lets nobody call it.");
  }
  // The owner has every role, and is so far the only one who can be recognised.
  if (owner_token_.empty() ? caller.on_this_machine
                           : rpc::MatchesSecret(caller.token, owner_token_)) {
    return absl::OkStatus();
  }
  return Error(absl::StatusCode::kUnauthenticated, "TOKEN_REQUIRED",
               owner_token_.empty()
                   ? "This MISA has no token, so it answers only its own machine. To let others "
                     "in, start it with MISA_TOKEN set."
                   : "The token is missing or wrong. Set MISA_TOKEN, or send the header "
                     "\"Authorization: Bearer TOKEN\".");
}

absl::Status Access::operator()(const rpc::Caller& caller, const rpc::Method& method) const {
  return Require(caller, method.options().GetExtension(v1::role));
}

bool IsLocalRequest(const std::string& remote_address, const rpc::HeaderLookup& header) {
  const std::string host = header("Host");
  const std::string host_name = HostWithoutPort(host);
  const std::string origin = header("Origin");
  const std::string site = header("Sec-Fetch-Site");
  return rpc::IsLoopback(remote_address) &&
         (absl::EqualsIgnoreCase(host_name, "localhost") || rpc::IsLoopback(host_name)) &&
         (origin.empty() || origin == absl::StrCat("http://", host)) &&
         (site.empty() || site == "same-origin" || site == "none") && header("Forwarded").empty() &&
         header("X-Forwarded-For").empty();
}

}  // namespace misa::gateway
