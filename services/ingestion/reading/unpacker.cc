#include "services/ingestion/reading/unpacker.h"

#define ZLIB_CONST
#include <zlib.h>

#include <utility>

#include "services/ingestion/reading/file_error.h"

namespace misa::ingestion {
namespace {

constexpr std::string_view kGzipMagic = "\x1f\x8b";
constexpr int kGzipWindowBits = 16 + MAX_WBITS;
constexpr size_t kOutputBytes = 256 << 10;

}  // namespace

Unpacker::Unpacker(std::string file, Sink sink) : file_(std::move(file)), sink_(std::move(sink)) {}

Unpacker::~Unpacker() {
  if (gzip_) inflateEnd(gzip_.get());
}

absl::Status Unpacker::Add(std::string_view bytes) {
  if (started_) return gzip_ ? Inflate(bytes) : sink_(bytes);
  buffer_.append(bytes);
  return buffer_.size() < kGzipMagic.size() ? absl::OkStatus() : Start();
}

absl::Status Unpacker::Finish() {
  if (!started_) {
    ABSL_RETURN_IF_ERROR(Start());
  }
  if (!in_member_) return absl::OkStatus();
  return FileError({file_}, "the gzip data are cut off. Download or copy the file again.");
}

absl::Status Unpacker::Start() {
  started_ = true;
  const std::string head = std::exchange(buffer_, {});
  if (!head.starts_with(kGzipMagic)) return sink_(head);
  gzip_ = std::make_unique<z_stream>();
  if (inflateInit2(gzip_.get(), kGzipWindowBits) != Z_OK) {
    return absl::InternalError("Cannot start zlib.");
  }
  buffer_.resize(kOutputBytes);
  return Inflate(head);
}

absl::Status Unpacker::Inflate(std::string_view bytes) {
  gzip_->next_in = reinterpret_cast<const Bytef*>(bytes.data());
  gzip_->avail_in = bytes.size();
  while (gzip_->avail_in > 0 || (in_member_ && gzip_->avail_out == 0)) {
    gzip_->next_out = reinterpret_cast<Bytef*>(buffer_.data());
    gzip_->avail_out = buffer_.size();
    const int result = inflate(gzip_.get(), Z_NO_FLUSH);
    if (result != Z_OK && result != Z_STREAM_END && result != Z_BUF_ERROR) {
      return FileError({file_}, "the gzip data are damaged. Download or copy the file again.");
    }
    in_member_ = result != Z_STREAM_END;
    if (!in_member_) inflateReset(gzip_.get());  // Another member may follow.
    ABSL_RETURN_IF_ERROR(sink_({buffer_.data(), buffer_.size() - gzip_->avail_out}));
  }
  return absl::OkStatus();
}

}  // namespace misa::ingestion
