#include "common/rpc/call_limits.h"

#include <algorithm>

#include "absl/strings/str_cat.h"

#include "common/base/overload.h"
#include "common/base/settings.h"

namespace misa::rpc {
namespace {

constexpr CallLimits::Options kUsualLimits;

bool Watches(const Method& method) {
  return method.server_streaming() && method.name().starts_with("Watch");
}

}  // namespace

absl::StatusOr<CallLimits::Options> CallLimits::Options::ForGateway() {
  ABSL_ASSIGN_OR_RETURN(const int per_method,
                        NumberSetting("MISA_MAX_CALLS", kUsualLimits.per_method, 1, 4096));
  return Options{per_method};
}

absl::StatusOr<CallLimits::Options> CallLimits::Options::ForService() {
  ABSL_ASSIGN_OR_RETURN(const Options gateway, ForGateway());
  // However little the gateway admits, the services need room for their own work.
  return Options{std::max(gateway.shared(), kUsualLimits.shared())};
}

int CallLimits::Options::thread_count() const {
  return 8 * std::max(per_method, kUsualLimits.per_method);
}

CallLimits::Place::~Place() {
  const absl::MutexLock lock(limits_.mutex_);
  --limits_.open_counts_[&method_];
  if (!Watches(method_)) --limits_.shared_count_;
}

absl::StatusOr<std::unique_ptr<CallLimits::Place>> CallLimits::Enter(const Method& method) {
  const bool shares = !Watches(method);
  absl::ReleasableMutexLock lock(mutex_);
  int& open_count = open_counts_[&method];
  if (open_count >= options_.per_method) {
    lock.Release();
    return Overloaded("method",
                      absl::StrCat(options_.per_method, " calls of ", method.name(), " are open"));
  }
  if (shares && shared_count_ >= options_.shared() &&
      open_count >= options_.reserved_per_method()) {
    lock.Release();
    return Overloaded("shared", absl::StrCat(options_.shared(), " calls are open"));
  }
  ++open_count;
  if (shares) ++shared_count_;
  return std::make_unique<Place>(*this, method);
}

}  // namespace misa::rpc
