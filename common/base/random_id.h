#ifndef MISA_COMMON_BASE_RANDOM_ID_H_
#define MISA_COMMON_BASE_RANDOM_ID_H_

#include <string>

namespace misa {

// Returns 16 hexadecimal digits from the kernel's random source. Join two for a secret.
std::string RandomId();

}  // namespace misa

#endif  // MISA_COMMON_BASE_RANDOM_ID_H_
