// Counts the bits in which fingerprints, or equal parts of them, differ.
//
// A scan is bound by memory, so it pays to keep the first words of every fingerprint in an array of
// their own, scan that, and compare the rest only for the best. Every word is as telling as any
// other. These functions run on the calling thread.

#ifndef MISA_SERVICES_MEMORY_AUTOMATON_HAMMING_H_
#define MISA_SERVICES_MEMORY_AUTOMATON_HAMMING_H_

#include <cstdint>

#include "absl/types/span.h"

namespace misa::automaton {

// A query's length is a multiple of this, and at most a whole fingerprint.
inline constexpr int kWordsPerLine = 8;

// `rows` holds one row for each distance, end to end, each as long as `query`.
void HammingDistances(absl::Span<const uint64_t> query, absl::Span<const uint64_t> rows,
                      absl::Span<uint16_t> distances);

// The same for chosen rows: distances[i] is that of row number chosen[i].
void HammingDistances(absl::Span<const uint64_t> query, absl::Span<const uint64_t> rows,
                      absl::Span<const uint32_t> chosen, absl::Span<uint16_t> distances);

}  // namespace misa::automaton

#endif  // MISA_SERVICES_MEMORY_AUTOMATON_HAMMING_H_
