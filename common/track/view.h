#ifndef MISA_COMMON_TRACK_VIEW_H_
#define MISA_COMMON_TRACK_VIEW_H_

#include "absl/time/time.h"

namespace misa {

// How a read sees a study. Only ingestion applies a view. Every other service forwards it, and keys
// whatever it caches or trains by it.
struct View {
  // Fixes later than this do not exist.
  absl::Time as_of = absl::InfiniteFuture();
  // Fixes are delayed and rounded as the study's owner chose, and carry nothing else.
  bool is_public = false;

  bool has_as_of() const { return as_of != absl::InfiniteFuture(); }
  bool operator==(const View&) const = default;
};

}  // namespace misa

#endif  // MISA_COMMON_TRACK_VIEW_H_
