// A sentence as values and words of known meaning.

#ifndef MISA_SERVICES_STORY_CHECKER_TOKENS_H_
#define MISA_SERVICES_STORY_CHECKER_TOKENS_H_

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "misa/v1/facts.pb.h"
#include "services/story/checker/amounts.h"
#include "services/story/checker/dates.h"
#include "services/story/checker/lexicon.h"

namespace misa::story::checker {

// A place, or anything else with a capital.
struct Name {
  std::string folded;

  bool operator==(const Name&) const = default;
};

struct Direction {
  int degrees = 0;         // Clockwise from north.
  bool is_region = false;  // "southern Spain", which says nothing of a heading.
  bool is_offset = false;  // "west of Gwalior", which says nothing of one either.

  bool operator==(const Direction&) const = default;
};

using Value = std::variant<Amount, Date, Name, Direction>;

// Nothing if the value is unset or malformed.
std::optional<Value> ValueOf(const v1::FactValue& value);

// A value, the story's animal, or else a word or phrase.
struct Token {
  std::string text;
  std::string first_word;  // Folded.
  std::optional<Value> value;
  bool is_subject = false;
  Sense sense = {WordClass::kGrammar};
};

// Knows the names in one fact sheet. Thread-safe.
class Tokenizer {
 public:
  explicit Tokenizer(const v1::FactSheet& sheet);

  // In a `title`, a capital does not make a name of a common word.
  std::vector<Token> Split(std::string_view sentence, bool title = false) const;

 private:
  struct KnownName {
    std::vector<std::string> words;
    bool capital = false;
    std::string folded;  // Empty for the animal itself.
  };

  void Learn(std::string_view spelling, const std::string& folded);
  void LearnName(std::string_view name, const std::string& folded);
  void LearnPlace(std::string_view place);
  bool TakeName(std::span<const Word> words, size_t& position, Token& token) const;

  std::vector<KnownName> names_;  // The longest first.
};

}  // namespace misa::story::checker

#endif  // MISA_SERVICES_STORY_CHECKER_TOKENS_H_
