// Reads a user's file as passages.

#ifndef MISA_SERVICES_STORY_EVENTS_READER_H_
#define MISA_SERVICES_STORY_EVENTS_READER_H_

#include <string>
#include <vector>

#include "absl/time/time.h"

#include "common/base/status.h"
#include "misa/v1/events.pb.h"

namespace misa::story {

inline constexpr size_t kMaxDocumentBytes = 8 << 20;

struct ReadDocument {
  v1::EventDocument document;
  std::vector<v1::EventPassage> passages;  // At least one. Each has a `known_time`, and no id.
  std::vector<std::string> warnings;
};

// A pure function of the request and of when it came. The document's `etag` does not depend on
// `now`. One fault refuses the whole file, with its line.
absl::StatusOr<ReadDocument> ReadEventDocument(const v1::AddEventDocumentRequest& request,
                                               absl::Time now);

}  // namespace misa::story

#endif  // MISA_SERVICES_STORY_EVENTS_READER_H_
