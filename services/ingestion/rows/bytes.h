// Numbers and strings as bytes: base-128 varints, and strings that follow their length.

#ifndef MISA_SERVICES_INGESTION_ROWS_BYTES_H_
#define MISA_SERVICES_INGESTION_ROWS_BYTES_H_

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>

namespace misa::ingestion {

// Appends values to a buffer of its own. Every cell of an import passes through here twice, so it
// checks for room once a value, where std::string would do so for each byte of a varint.
class ByteWriter {
 public:
  void Varint(uint64_t number) { EndAt(WriteVarint(number, Room(kMaxVarintBytes))); }

  void String(std::string_view text) {
    EndAt(
        std::ranges::copy(text, WriteVarint(text.size(), Room(kMaxVarintBytes + text.size()))).out);
  }

  // Appends `count` bytes for the caller to fill before the next call.
  char* Bytes(size_t count) {
    char* const start = Room(count);
    size_ += count;
    return start;
  }

  void Clear() { size_ = 0; }

  // Valid until the next change.
  std::string_view bytes() const { return {buffer_.data(), size_}; }

 private:
  static constexpr size_t kMaxVarintBytes = 10;

  static char* WriteVarint(uint64_t number, char* out) {
    for (; number >= 0x80; number >>= 7) *out++ = static_cast<char>(number | 0x80);
    *out++ = static_cast<char>(number);
    return out;
  }

  char* Room(size_t count) {
    if (size_ + count > buffer_.size()) buffer_.resize(std::max(size_ + count, 2 * size_));
    return buffer_.data() + size_;
  }

  void EndAt(const char* end) { size_ = end - buffer_.data(); }

  std::string buffer_;
  size_t size_ = 0;
};

// Takes values from the front of borrowed bytes. Past their end it gives zeros and empty strings,
// and ok() turns false.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  uint64_t Varint() {
    uint64_t number = 0;
    for (int shift = 0; shift < 64 && !rest_.empty(); shift += 7) {
      const auto byte = static_cast<uint8_t>(rest_.front());
      rest_.remove_prefix(1);
      number |= uint64_t{byte & 0x7fU} << shift;
      if (byte < 0x80) return number;
    }
    Fail();
    return 0;
  }

  std::string_view Bytes(size_t count) {
    if (count > rest_.size()) {
      Fail();
      return {};
    }
    const std::string_view bytes = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return bytes;
  }

  std::string_view String() { return Bytes(Varint()); }

  bool done() const { return rest_.empty(); }
  bool ok() const { return ok_; }

 private:
  void Fail() {
    ok_ = false;
    rest_ = {};
  }

  std::string_view rest_;
  bool ok_ = true;
};

}  // namespace misa::ingestion

#endif  // MISA_SERVICES_INGESTION_ROWS_BYTES_H_
