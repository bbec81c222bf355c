// What a sentence says, in the terms that the checker compares. Facts are read the same way.

#ifndef MISA_SERVICES_STORY_CHECKER_READING_H_
#define MISA_SERVICES_STORY_CHECKER_READING_H_

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "services/story/checker/tokens.h"

namespace misa::story::checker {

// The words that give a place or date its part in a sentence.
enum class Cue { kNone, kFrom, kTo, kVia, kLeave, kArrive, kBegin, kEnd };

// "By 4 May", "after 4 May" and "before 4 May" do not say "on 4 May".
enum class Bound { kNone, kBy, kAfter, kBefore };

// Where something stands in a sentence. A clause tells one event, and commas part it into phrases.
struct Position {
  int clause = 0;
  int phrase = 0;  // Counted through the whole sentence.
};

struct Mention {
  Value value;
  std::string text;
  Position position;
  Cue cue = Cue::kNone;
  Bound bound = Bound::kNone;
  std::string next_meaning;  // Of the word that follows, which for a count is what is counted.
};

// A word or phrase that is neither grammar nor part of a mention.
struct Term {
  WordClass word_class = WordClass::kUnknown;
  std::string meaning;
  std::string text;
  Position position;
};

// How a clause stands in time to the rest of its sentence.
enum class Sequence { kUnstated, kEarlier, kLater };

struct Reading {
  std::vector<Mention> mentions;
  std::vector<Term> terms;
  std::vector<Sequence> clauses;
  bool names_subject = false;  // The animal, by its name or species.
  bool has_pronoun = false;    // "it" or "its".

  bool Has(std::string_view meaning) const;
  bool ClauseHas(int clause, std::string_view meaning) const;
};

// Finds the clauses of a sentence, and the part that each value plays in them.
Reading Parse(std::span<const Token> tokens);

}  // namespace misa::story::checker

#endif  // MISA_SERVICES_STORY_CHECKER_READING_H_
