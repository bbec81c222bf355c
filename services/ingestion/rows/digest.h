#ifndef MISA_SERVICES_INGESTION_ROWS_DIGEST_H_
#define MISA_SERVICES_INGESTION_ROWS_DIGEST_H_

#include <bit>
#include <cstdint>
#include <string>
#include <string_view>

namespace misa::ingestion {

// A short stand-in for a series of values, the same in every process. It tells whether something
// has changed, and is no defence against a forger.
class Digest {
 public:
  Digest& Text(std::string_view text);
  Digest& Integer(int64_t number);
  Digest& Real(double number) { return Integer(std::bit_cast<int64_t>(number)); }

  std::string ToString() const;

 private:
  uint64_t state_ = 0;
};

}  // namespace misa::ingestion

#endif  // MISA_SERVICES_INGESTION_ROWS_DIGEST_H_
