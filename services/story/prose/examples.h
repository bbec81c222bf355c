// The story that a model is shown before it writes its own.

#ifndef MISA_SERVICES_STORY_PROSE_EXAMPLES_H_
#define MISA_SERVICES_STORY_PROSE_EXAMPLES_H_

#include <span>
#include <string_view>

#include "misa/v1/facts.pb.h"

namespace misa::story {

struct Example {
  struct Line {
    v1::Fact::Topic topic;
    std::string_view fact;
    std::string_view sentence;
  };

  std::string_view animal;
  std::string_view species;
  std::string_view headline;
  std::span<const Line> lines;
};

// A migrant's story or a resident's, whichever is more like the one that `sheet` needs.
const Example& ExampleFor(const v1::FactSheet& sheet);

}  // namespace misa::story

#endif  // MISA_SERVICES_STORY_PROSE_EXAMPLES_H_
