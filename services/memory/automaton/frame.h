// The ways into a frame, and out of one.

#ifndef MISA_SERVICES_MEMORY_AUTOMATON_FRAME_H_
#define MISA_SERVICES_MEMORY_AUTOMATON_FRAME_H_

#include <cstdint>
#include <string_view>

#include "common/base/status.h"
#include "services/memory/automaton/rule.h"  // IWYU pragma: export

namespace misa::automaton {

// Reads 4,096 little-endian float32. Refuses FRAME_WRONG_SIZE, and what CheckFrame() refuses.
// `index` is the frame's place in its request, for the message.
absl::Status ParseFrame(std::string_view bytes, int index, Frame& frame);

// Refuses FRAME_NOT_FINITE, and names the first cell that is NaN or infinite.
absl::Status CheckFrame(const Frame& frame, int index);

// The inverse of ParseFrame(). It points into `frame`.
std::string_view BytesOf(const Frame& frame);

// The first eight bytes of the SHA-256, big-endian.
uint64_t SeedOf(std::string_view bytes);

// The frame of an exact key. Similar texts give unrelated frames.
Frame FrameOfKey(std::string_view text);

// Cells drawn evenly from -1 to 1, as by numpy's default_rng(seed).uniform(-1, 1).
Frame RandomFrame(uint64_t seed);

Fingerprint FingerprintOf(const Frame& attractor);

}  // namespace misa::automaton

#endif  // MISA_SERVICES_MEMORY_AUTOMATON_FRAME_H_
