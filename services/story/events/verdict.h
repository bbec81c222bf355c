// Whether a passage is about something, by its meaning and its words. Pure functions.

#ifndef MISA_SERVICES_STORY_EVENTS_VERDICT_H_
#define MISA_SERVICES_STORY_EVENTS_VERDICT_H_

#include <optional>

#include "misa/v1/events.pb.h"

namespace misa::story {

// A lower standard score changes no verdict.
inline constexpr double kLeastTellingScore = 2;

// What a model makes of a passage and a question.
struct Likeness {
  double cosine = 0;
  // By how many deviations that is above the question's cosine with everyday texts.
  double standard_score = 0;
  // Whether the passage is more like one of those texts than like the question.
  bool is_more_everyday = false;
};

// All that speaks for one passage on one question.
struct Clues {
  double word_share = 0;     // As SharedWords() has it.
  bool is_embedded = false;  // Whether a model has compared the two.
  Likeness likeness;         // All zero if none has, or if it found them unlike.
};

struct Verdict {
  v1::PassageMatch::Method method = v1::PassageMatch::METHOD_UNSPECIFIED;
  double score = 0;
  double strength = 0;  // Compares verdicts of one method, even on different questions.
};

// For a user's question. Empty if the passage does not match.
std::optional<Verdict> JudgeAnswer(const Clues& clues);

// For one of a story's topics, of whose words a passage needs only one.
std::optional<Verdict> JudgeOnTopic(const Clues& clues);

// Meaning goes before words, and then the stronger.
bool Outranks(const Verdict& first, const Verdict& second);

}  // namespace misa::story

#endif  // MISA_SERVICES_STORY_EVENTS_VERDICT_H_
