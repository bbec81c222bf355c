#ifndef MISA_SERVICES_MEMORY_STORE_COSINE_H_
#define MISA_SERVICES_MEMORY_STORE_COSINE_H_

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "absl/types/span.h"

namespace misa::memory {

// Of two finite vectors of one size, neither of them zero. In doubles, which no float overflows.
inline double Cosine(absl::Span<const float> a, absl::Span<const float> b) {
  const auto dot = [](absl::Span<const float> x, absl::Span<const float> y) {
    return std::transform_reduce(x.begin(), x.end(), y.begin(), 0.0, std::plus(),
                                 std::multiplies<double>());  // NOLINT: it widens the factors.
  };
  return std::clamp(dot(a, b) / std::sqrt(dot(a, a) * dot(b, b)), -1.0, 1.0);
}

}  // namespace misa::memory

#endif  // MISA_SERVICES_MEMORY_STORE_COSINE_H_
