// Assertions about statuses. Abseil's own matchers are not in its packaged build.

#ifndef MISA_TESTS_SUPPORT_STATUS_H_
#define MISA_TESTS_SUPPORT_STATUS_H_

#include <string>
#include <utility>

#include "absl/log/absl_check.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

#include "common/base/status.h"

namespace misa::testing {

inline absl::Status StatusOf(const absl::Status& status) { return status; }

template <typename T>
absl::Status StatusOf(const absl::StatusOr<T>& result) {
  return result.status();
}

// "OK", or the error's reason.
std::string Reason(const auto& result) { return ReasonOf(StatusOf(result)); }

// The value of something that the test cannot go on without.
template <typename T>
T Must(absl::StatusOr<T> result) {
  ABSL_CHECK_OK(result.status());
  return *std::move(result);
}

inline void Must(const absl::Status& status) { ABSL_CHECK_OK(status); }

}  // namespace misa::testing

#endif  // MISA_TESTS_SUPPORT_STATUS_H_
