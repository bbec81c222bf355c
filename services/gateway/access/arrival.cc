#include "services/gateway/access/arrival.h"

#include <arpa/inet.h>

#include <algorithm>
#include <bit>
#include <climits>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"

#include "common/base/settings.h"
#include "common/rpc/admission.h"

namespace misa::gateway {
namespace {

// "[::1]:8080" gives "::1".
std::string HostWithoutPort(const std::string& host) {
  if (host.starts_with('[')) return host.substr(1, host.find(']') - 1);
  return host.substr(0, host.find(':'));
}

// Four bytes for IPv4, however it is written, sixteen for IPv6, and none for anything else.
std::string AddressBytes(std::string_view text) {
  const std::string address(absl::StripAsciiWhitespace(text));
  std::string bytes(sizeof(in6_addr), '\0');
  if (inet_pton(AF_INET, address.c_str(), bytes.data()) == 1) return bytes.substr(0, 4);
  if (inet_pton(AF_INET6, address.c_str(), bytes.data()) != 1) return "";
  const bool holds_ipv4 = bytes.starts_with(std::string(10, '\0') + "\xFF\xFF");
  return holds_ipv4 ? bytes.substr(12) : bytes;
}

// How many of the first bits of two addresses of one size agree.
size_t CountSharedBits(std::string_view a, std::string_view b) {
  const auto [in_a, in_b] = std::ranges::mismatch(a, b);
  if (in_a == a.end()) return CHAR_BIT * a.size();
  return CHAR_BIT * (in_a - a.begin()) +
         std::countl_zero(static_cast<unsigned char>(*in_a ^ *in_b));
}

// Whether the headers show that a proxy passed the call on, or that a browser made it for a page
// that is not from `own_origin`. Then a loopback address says nothing of who is calling.
bool SpeaksForAnother(const rpc::HeaderLookup& header, std::string_view own_origin) {
  const std::string origin = header("origin");
  const std::string site = header("sec-fetch-site");
  return (!origin.empty() && origin != own_origin) ||
         (!site.empty() && site != "same-origin" && site != "none") ||
         !header("x-forwarded-for").empty() || !header("forwarded").empty();
}

// `own_origin` is that of the pages that may call as a program on this machine would.
Arrival ReadArrival(const std::string& peer, std::string_view own_origin,
                    const rpc::HeaderLookup& header) {
  Arrival arrival{.peer = peer, .forwarded_for = header("x-forwarded-for")};
  if (!header(rpc::kAuthorizationHeader).empty()) arrival.token = rpc::ReadToken(header);
  arrival.is_local =
      (peer.empty() || rpc::IsLoopback(peer)) && !SpeaksForAnother(header, own_origin);
  return arrival;
}

}  // namespace

Arrival HttpArrival(const std::string& peer, std::string_view scheme,
                    const rpc::HeaderLookup& header) {
  const std::string host = header("host");
  const std::string host_name = HostWithoutPort(host);
  Arrival arrival = ReadArrival(peer, absl::StrCat(scheme, "://", host), header);
  // Any other name may be another site's, which has been pointed at this machine.
  const bool own_name =
      absl::EqualsIgnoreCase(host_name, "localhost") || rpc::IsLoopback(host_name);
  arrival.is_local = arrival.is_local && own_name && !peer.empty();
  return arrival;
}

// Under TLS a browser can reach this port too, and no page of ours calls it.
Arrival GrpcArrival(const rpc::Peer& peer) { return ReadArrival(peer.ip_address, "", peer.header); }

absl::StatusOr<ClientAddresses> ClientAddresses::Create(std::string_view trusted_proxies) {
  ClientAddresses addresses;
  for (const std::string_view text : absl::StrSplit(trusted_proxies, ',', absl::SkipWhitespace())) {
    const size_t slash = text.find('/');
    Range range{AddressBytes(text.substr(0, slash))};
    const size_t width = CHAR_BIT * range.address.size();
    range.bit_count = width;
    const bool is_read = slash == std::string_view::npos ||
                         absl::SimpleAtoi(text.substr(slash + 1), &range.bit_count);
    if (!is_read || range.bit_count == 0 || range.bit_count > width) {
      return InvalidSetting(absl::StrCat(
          "MISA_TRUSTED_PROXIES has \"", text,
          "\", but must be IP addresses or ranges such as 10.0.0.0/8, with commas between."));
    }
    addresses.trusted_.push_back(std::move(range));
  }
  return addresses;
}

bool ClientAddresses::IsTrusted(std::string_view address) const {
  return std::ranges::any_of(trusted_, [&](const Range& range) {
    return range.address.size() == address.size() &&
           CountSharedBits(range.address, address) >= range.bit_count;
  });
}

std::string ClientAddresses::KeyOf(const Arrival& arrival) const {
  std::vector<std::string_view> hops =
      absl::StrSplit(arrival.forwarded_for, ',', absl::SkipWhitespace());
  std::string address = AddressBytes(arrival.peer);
  for (; !hops.empty() && IsTrusted(address); hops.pop_back()) {
    address = AddressBytes(hops.back());
  }
  return address.substr(0, 8);
}

}  // namespace misa::gateway
