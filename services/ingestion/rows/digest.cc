#include "services/ingestion/rows/digest.h"

#include <xxhash.h>

#include "absl/strings/str_cat.h"

namespace misa::ingestion {

Digest& Digest::Text(std::string_view text) {
  state_ = XXH3_64bits_withSeed(text.data(), text.size(), state_);
  return *this;
}

Digest& Digest::Integer(int64_t number) {
  state_ = XXH3_64bits_withSeed(&number, sizeof number, state_);
  return *this;
}

std::string Digest::ToString() const { return absl::StrCat(absl::Hex(state_, absl::kZeroPad16)); }

}  // namespace misa::ingestion
