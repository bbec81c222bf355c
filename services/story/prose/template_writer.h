// The writer that needs no model. It tells each fact in the fact's own words.

#ifndef MISA_SERVICES_STORY_PROSE_TEMPLATE_WRITER_H_
#define MISA_SERVICES_STORY_PROSE_TEMPLATE_WRITER_H_

#include <vector>

#include "misa/v1/facts.pb.h"

namespace misa::story {

// Every fact, in order, and the first sentence of each document. Where no doubt can arise, "it"
// stands for the animal and, except for scientists, a year is not repeated.
std::vector<v1::Sentence> TemplateStory(const v1::FactSheet& sheet);

// One fact in full, to stand among another writer's sentences.
v1::Sentence TemplateSentence(const v1::Fact& fact);

// It cites no facts.
v1::Sentence TemplateHeadline(const v1::FactSheet& sheet);

}  // namespace misa::story

#endif  // MISA_SERVICES_STORY_PROSE_TEMPLATE_WRITER_H_
