#include "services/memory/automaton/hamming.h"

#include <algorithm>

#include "absl/log/absl_check.h"

#include "services/memory/automaton/rule.h"

// Highway compiles the rest of this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "services/memory/automaton/hamming.cc"
#include "hwy/foreach_target.h"  // IWYU pragma: keep
#include "hwy/highway.h"
// After highway.h.
#include "hwy/cache_control.h"

HWY_BEFORE_NAMESPACE();
namespace misa::automaton::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// The processor's own prefetching stops at each page's end.
constexpr size_t kWordsAhead = 512;
constexpr size_t kChosenRowsAhead = 8;

HWY_INLINE uint16_t Distance(absl::Span<const uint64_t> query, const uint64_t* row,
                             const uint64_t* coming_row) {
  const hn::CappedTag<uint64_t, kWordsPerLine> d;
  auto counts = hn::Zero(d);
  for (size_t line = 0; line < query.size(); line += kWordsPerLine) {
    hwy::Prefetch(coming_row + line);
    for (size_t i = 0; i < kWordsPerLine; i += hn::Lanes(d)) {
      const auto differing =
          hn::Xor(hn::LoadU(d, query.data() + line + i), hn::LoadU(d, row + line + i));
      counts = hn::Add(counts, hn::PopulationCount(differing));
    }
  }
  return static_cast<uint16_t>(hn::ReduceSum(d, counts));
}

void ScanAll(absl::Span<const uint64_t> query, absl::Span<const uint64_t> rows,
             absl::Span<uint16_t> distances) {
  for (size_t i = 0; i < distances.size(); ++i) {
    const size_t start = i * query.size();
    const size_t coming = std::min(start + kWordsAhead, rows.size() - query.size());
    distances[i] = Distance(query, &rows[start], &rows[coming]);
  }
}

void ScanChosen(absl::Span<const uint64_t> query, absl::Span<const uint64_t> rows,
                absl::Span<const uint32_t> chosen, absl::Span<uint16_t> distances) {
  for (size_t i = 0; i < chosen.size(); ++i) {
    const size_t coming = chosen[std::min(i + kChosenRowsAhead, chosen.size() - 1)];
    distances[i] = Distance(query, &rows[chosen[i] * query.size()], &rows[coming * query.size()]);
  }
}

}  // namespace
}  // namespace misa::automaton::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace misa::automaton {

HWY_EXPORT(ScanAll);
HWY_EXPORT(ScanChosen);

void HammingDistances(absl::Span<const uint64_t> query, absl::Span<const uint64_t> rows,
                      absl::Span<uint16_t> distances) {
  ABSL_CHECK(query.size() % kWordsPerLine == 0 && query.size() <= kSide);
  ABSL_CHECK_EQ(rows.size(), distances.size() * query.size());
  HWY_DYNAMIC_DISPATCH(ScanAll)(query, rows, distances);
}

void HammingDistances(absl::Span<const uint64_t> query, absl::Span<const uint64_t> rows,
                      absl::Span<const uint32_t> chosen, absl::Span<uint16_t> distances) {
  ABSL_CHECK(query.size() % kWordsPerLine == 0 && query.size() <= kSide);
  ABSL_CHECK_EQ(chosen.size(), distances.size());
  HWY_DYNAMIC_DISPATCH(ScanChosen)(query, rows, chosen, distances);
}

}  // namespace misa::automaton
#endif  // HWY_ONCE
