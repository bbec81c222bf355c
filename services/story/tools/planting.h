#ifndef MISA_SERVICES_STORY_TOOLS_PLANTING_H_
#define MISA_SERVICES_STORY_TOOLS_PLANTING_H_

#include <cstdint>

#include "misa/v1/facts.pb.h"
#include "services/story/tools/cases.h"

namespace misa::story {

// Each fact's own words, which are true, and those words with one error: each value changed in
// turn, each exchanged for one of another fact's, and a cause added.
CaseSheet PlantErrors(const v1::FactSheet& sheet, uint64_t seed);

}  // namespace misa::story

#endif  // MISA_SERVICES_STORY_TOOLS_PLANTING_H_
