#include "common/rpc/call.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"

#include "common/base/random_id.h"

namespace misa::rpc {
namespace {

constexpr size_t kMaxRequestIdLength = 64;

}  // namespace

absl::Status Call::Check() const {
  if (absl::Now() >= deadline) return absl::DeadlineExceededError("The call's deadline passed.");
  if (stop.stop_requested() || (caller_left && caller_left())) {
    return absl::CancelledError("The call was cancelled.");
  }
  return absl::OkStatus();
}

std::string ReadRequestId(const HeaderLookup& header) {
  std::string id = header(kRequestIdHeader);
  const bool plain = std::ranges::all_of(
      id, [](char c) { return absl::ascii_isalnum(c) || c == '-' || c == '_' || c == '.'; });
  return plain && !id.empty() && id.size() <= kMaxRequestIdLength ? id : RandomId();
}

absl::StatusOr<View> ReadView(const HeaderLookup& header) {
  View view;
  if (const std::string time = header(kAsOfHeader); !time.empty()) {
    if (!absl::ParseTime(absl::RFC3339_full, time, &view.as_of, nullptr) ||
        view.as_of == absl::InfinitePast()) {
      return InvalidArgument(
          "INVALID_VIEW",
          absl::StrCat("The header ", kAsOfHeader, " must be a time like 2024-09-01T12:00:00Z."));
    }
  }
  const std::string precision = header(kPrecisionHeader);
  view.is_public = precision == "public";
  if (!view.is_public && !precision.empty() && precision != "precise") {
    return InvalidArgument("INVALID_VIEW", absl::StrCat("The header ", kPrecisionHeader,
                                                        " must be precise or public."));
  }
  return view;
}

}  // namespace misa::rpc
