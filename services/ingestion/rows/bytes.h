// Numbers and strings as bytes: base-128 varints, and strings that follow their length.

#ifndef MISA_SERVICES_INGESTION_ROWS_BYTES_H_
#define MISA_SERVICES_INGESTION_ROWS_BYTES_H_

#include <cstdint>
#include <string>
#include <string_view>

namespace misa::ingestion {

inline void PutVarint(uint64_t number, std::string& out) {
  for (; number >= 0x80; number >>= 7) out.push_back(static_cast<char>(number | 0x80));
  out.push_back(static_cast<char>(number));
}

inline void PutString(std::string_view text, std::string& out) {
  PutVarint(text.size(), out);
  out.append(text);
}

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
    const std::string_view bytes(rest_.data(), count);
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
