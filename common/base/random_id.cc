#include "common/base/random_id.h"

#include <sys/random.h>

#include <cstdint>

#include "absl/log/absl_check.h"
#include "absl/strings/str_cat.h"

namespace misa {

std::string RandomId() {
  uint64_t bits = 0;
  ABSL_PCHECK(getentropy(&bits, sizeof bits) == 0);
  return absl::StrCat(absl::Hex(bits, absl::kZeroPad16));
}

}  // namespace misa
