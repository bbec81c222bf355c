// What the server and the client share of gRPC's types. Private to common/rpc.

#ifndef MISA_COMMON_RPC_WIRE_H_
#define MISA_COMMON_RPC_WIRE_H_

#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/time/time.h"
#include "grpcpp/support/byte_buffer.h"
#include "grpcpp/support/slice.h"
#include "grpcpp/support/string_ref.h"

namespace misa::rpc {

// Hands the bytes to gRPC without copying them.
inline grpc::ByteBuffer ToBuffer(std::string bytes) {
  auto* owned = new std::string(std::move(bytes));
  const grpc::Slice slice(
      owned->data(), owned->size(), [](void* text) { delete static_cast<std::string*>(text); },
      owned);
  return {&slice, 1};
}

inline std::optional<std::string> ToBytes(const grpc::ByteBuffer& buffer) {
  std::vector<grpc::Slice> slices;
  if (!buffer.Dump(&slices).ok()) return std::nullopt;
  std::string bytes;
  bytes.reserve(buffer.Length());
  for (const grpc::Slice& slice : slices) {
    bytes.append(reinterpret_cast<const char*>(slice.begin()), slice.size());
  }
  return bytes;
}

template <typename GrpcStream>
std::optional<std::string> ReadBytes(GrpcStream& stream) {
  grpc::ByteBuffer buffer;
  return stream.Read(&buffer) ? ToBytes(buffer) : std::nullopt;
}

inline std::string FindHeader(const std::multimap<grpc::string_ref, grpc::string_ref>& headers,
                              const char* name) {
  const auto found = headers.find(name);
  return found == headers.end() ? "" : std::string(found->second.data(), found->second.size());
}

// For gRPC's channel arguments.
inline int ToMilliseconds(absl::Duration duration) {
  return static_cast<int>(absl::ToInt64Milliseconds(duration));
}

}  // namespace misa::rpc

#endif  // MISA_COMMON_RPC_WIRE_H_
