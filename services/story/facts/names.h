// What a story calls an animal and its species.

#ifndef MISA_SERVICES_STORY_FACTS_NAMES_H_
#define MISA_SERVICES_STORY_FACTS_NAMES_H_

#include <string>
#include <string_view>

namespace misa::story {

// The animal's id without the ring, tag and marks that researchers add to a name: "Hansi + / DER
// A4M64 (eobs 6586)" gives "Hansi". An id that holds no such name stays whole. One that starts with
// a digit would read as a figure, so its kind goes first: "Stork 91856B". Always one line.
std::string StoryName(std::string_view animal_id, std::string_view taxon);

// The English name of an often tracked species or of one of its subspecies, or else empty.
std::string_view EnglishName(std::string_view taxon);

}  // namespace misa::story

#endif  // MISA_SERVICES_STORY_FACTS_NAMES_H_
