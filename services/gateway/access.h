// Who may call what. gRPC and HTTP are both decided here.

#ifndef MISA_SERVICES_GATEWAY_ACCESS_H_
#define MISA_SERVICES_GATEWAY_ACCESS_H_

#include <string>
#include <utility>

#include "common/base/status.h"
#include "common/rpc/admission.h"
#include "misa/v1/annotations.pb.h"

namespace misa::gateway {

class Access {
 public:
  // With an empty token, whoever is on this machine is the owner, and nobody else gets in.
  explicit Access(std::string owner_token) : owner_token_(std::move(owner_token)) {}

  absl::Status Require(const rpc::Caller& caller, v1::Role role) const;

  // Requires the role that the method declares. One that declares none is refused to everybody.
  absl::Status operator()(const rpc::Caller& caller, const rpc::Method& method) const;

 private:
  std::string owner_token_;
};

// Whether an HTTP request comes from a program on this machine, or from a page of this gateway. A
// loopback address is not enough: a browser also sends what another site asks it to, under that
// site's Origin or Host, and a proxy passes on what other machines send.
bool IsLocalRequest(const std::string& remote_address, const rpc::HeaderLookup& header);

}  // namespace misa::gateway

#endif  // MISA_SERVICES_GATEWAY_ACCESS_H_
