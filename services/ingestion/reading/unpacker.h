#ifndef MISA_SERVICES_INGESTION_READING_UNPACKER_H_
#define MISA_SERVICES_INGESTION_READING_UNPACKER_H_

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "common/base/status.h"

struct z_stream_s;  // NOLINT(readability-identifier-naming): zlib names it.

namespace misa::ingestion {

// Turns the pieces of a file that is plain or gzip into pieces of its contents.
class Unpacker {
 public:
  using Sink = std::function<absl::Status(std::string_view)>;

  // `file` names it in errors.
  Unpacker(std::string file, Sink sink);
  ~Unpacker();

  absl::Status Add(std::string_view bytes);

  // Fails if a gzip file has been cut off.
  absl::Status Finish();

 private:
  absl::Status Start();
  absl::Status Inflate(std::string_view bytes);

  const std::string file_;
  const Sink sink_;
  bool started_ = false;
  std::string buffer_;                // Before the start, the first bytes. After it, zlib's output.
  std::unique_ptr<z_stream_s> gzip_;  // Null for a plain file.
  bool in_member_ = false;
};

}  // namespace misa::ingestion

#endif  // MISA_SERVICES_INGESTION_READING_UNPACKER_H_
