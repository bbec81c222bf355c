// The messages of one call, as a handler sees them.

#ifndef MISA_COMMON_RPC_STREAM_H_
#define MISA_COMMON_RPC_STREAM_H_

#include <optional>
#include <string>

#include "google/protobuf/message.h"

#include "common/base/status.h"

namespace misa::rpc {

// Serialised messages, in and out. Both calls block, and only one thread may use a stream at a
// time.
class ByteStream {
 public:
  virtual ~ByteStream() = default;

  // The peer's next message, or nothing once it has finished or gone.
  virtual std::optional<std::string> Read() = 0;

  // Fails once the peer has gone.
  virtual absl::Status Write(std::string message) = 0;
};

// Fails with INVALID_ARGUMENT if the bytes are not such a message.
absl::Status Parse(std::string_view bytes, google::protobuf::Message& message);

// The requests of a client stream.
template <typename Message>
class Reader {
 public:
  explicit Reader(ByteStream& stream) : stream_(stream) {}

  // Fills `message`, or returns false at the end. A client that dies looks like one that has
  // finished, so a stream that must be whole needs a mark in its last message.
  absl::StatusOr<bool> Read(Message& message) {
    const std::optional<std::string> bytes = stream_.Read();
    if (!bytes) return false;
    ABSL_RETURN_IF_ERROR(Parse(*bytes, message));
    return true;
  }

 private:
  ByteStream& stream_;
};

// The responses of a server stream.
template <typename Message>
class Writer {
 public:
  explicit Writer(ByteStream& stream) : stream_(stream) {}

  absl::Status Write(const Message& message) { return stream_.Write(message.SerializeAsString()); }

 private:
  ByteStream& stream_;
};

}  // namespace misa::rpc

#endif  // MISA_COMMON_RPC_STREAM_H_
