// Cuts prose into passages.

#ifndef MISA_SERVICES_STORY_EVENTS_CHUNKER_H_
#define MISA_SERVICES_STORY_EVENTS_CHUNKER_H_

#include <string>
#include <string_view>
#include <vector>

#include "common/base/status.h"
#include "misa/v1/events.pb.h"

namespace misa::story {

// Short enough for a small embedding model to read whole, and for a story to quote.
inline constexpr size_t kMaxPassageBytes = 700;

// Pieces of at most kMaxPassageBytes that together hold all of `text`'s words, with single spaces
// between those. It cuts after a sentence where it can.
std::vector<std::string> CutIntoPassages(std::string_view text);

struct CutText {
  std::string title;  // Markdown's first heading, if that is of the top level and is not a date.
  // Each has its text, section and line. As in a diary, one has the period of the heading
  // above it if that starts with a date, or of its own first line if that is like "DATE: TEXT".
  std::vector<v1::EventPassage> passages;
};

// For UTF-8 text whose lines end in "\n". Markdown loses its marks, comments and images. Fails with
// INVALID_DOCUMENT for such a date that cannot be read.
absl::StatusOr<CutText> ReadProse(std::string_view text, bool is_markdown,
                                  int first_line_number = 1);

}  // namespace misa::story

#endif  // MISA_SERVICES_STORY_EVENTS_CHUNKER_H_
