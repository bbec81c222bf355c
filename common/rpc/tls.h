// TLS for gRPC. An address asks for it by beginning with kTlsScheme.

#ifndef MISA_COMMON_RPC_TLS_H_
#define MISA_COMMON_RPC_TLS_H_

#include <optional>
#include <string>
#include <string_view>

#include "common/base/status.h"

namespace misa::rpc {

inline constexpr std::string_view kTlsScheme = "tls://";

// What a server shows, in PEM.
struct TlsIdentity {
  std::string certificate_chain;
  std::string private_key;
};

// From the files that MISA_TLS_CERTIFICATE and MISA_TLS_KEY name. Nothing if neither is set.
absl::StatusOr<std::optional<TlsIdentity>> TlsIdentitySetting();

// What a client trusts, from the file that MISA_TLS_CA names. Empty stands for the system's.
absl::StatusOr<std::string> TlsAuthoritiesSetting();

// Makes each of a server's addresses ask for TLS, unless it is a Unix socket.
std::string WithTls(std::string_view listen_addresses);

}  // namespace misa::rpc

#endif  // MISA_COMMON_RPC_TLS_H_
