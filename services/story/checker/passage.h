// Keeps a document's words from acting as anything but material.

#ifndef MISA_SERVICES_STORY_CHECKER_PASSAGE_H_
#define MISA_SERVICES_STORY_CHECKER_PASSAGE_H_

#include <string>
#include <string_view>
#include <vector>

namespace misa::story::checker {

// `text` on one line, without the marks of Markdown and of chat templates' control tokens.
std::string Defuse(std::string_view text);

// Whether `text` holds a link, an address or markup, which no story needs.
bool HasLinkOrMarkup(std::string_view text);

// The first sentences of a passage, defused, less those that address a writer or hold a link. The
// model is shown only these, and only these can support a sentence.
std::vector<std::string> MaterialOf(std::string_view passage);

}  // namespace misa::story::checker

#endif  // MISA_SERVICES_STORY_CHECKER_PASSAGE_H_
