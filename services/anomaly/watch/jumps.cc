#include "services/anomaly/watch/jumps.h"

#include <utility>

#include "absl/strings/str_cat.h"

#include "common/rpc/convert.h"

namespace misa::anomaly {
namespace {

constexpr int kJumpsThatRaise = 3;
constexpr int kUsableFixesThatEndRun = 5;

}  // namespace

void CountJump(absl::Time time, const Fix& last_usable_fix, JumpRun& run) {
  if (run.jump_count() == 0) *run.mutable_start_time() = rpc::ToProto(time);
  run.set_jump_count(run.jump_count() + 1);
  run.set_usable_count(0);
  if (run.jump_count() != kJumpsThatRaise) return;
  v1::Anomaly& anomaly = *run.mutable_anomaly();
  anomaly.set_kind(v1::Anomaly::KIND_IMPLAUSIBLE_FIXES);
  *anomaly.mutable_start_time() = run.start_time();
  *anomaly.mutable_detect_time() = rpc::ToProto(time);
  *anomaly.mutable_fix() = rpc::ToProto(last_usable_fix);
  anomaly.set_score(1);
  anomaly.set_explanation(
      absl::StrCat(kJumpsThatRaise, " fixes were set aside as impossible jumps, with fewer than ",
                   kUsableFixesThatEndRun,
                   " usable ones between each and the next, where a lone one is usual. "
                   "Check the tag, and the study's speed limit."));
  v1::Anomaly::Driver& driver = *anomaly.add_drivers();
  driver.set_input("impossible jumps in close succession");
  driver.set_seen(kJumpsThatRaise);
  driver.set_expected(1);
  driver.set_share(1);
}

std::optional<v1::Anomaly> CountUsableFix(absl::Time time, JumpRun& run) {
  if (run.jump_count() == 0) return std::nullopt;
  run.set_usable_count(run.usable_count() + 1);
  if (run.usable_count() < kUsableFixesThatEndRun) return std::nullopt;
  JumpRun ended = std::exchange(run, {});
  if (!ended.has_anomaly()) return std::nullopt;
  *ended.mutable_anomaly()->mutable_clear_time() = rpc::ToProto(time);
  return ended.anomaly();
}

}  // namespace misa::anomaly
