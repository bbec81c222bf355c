#include "services/story/events/verdict.h"

#include <utility>

namespace misa::story {
namespace {

// Enough with no word in common.
constexpr double kConvincingScore = 4;

constexpr double kLeastShareOfWords = 0.3;
constexpr double kAllWords = 1 - 1e-9;

Verdict ByMeaning(const Likeness& likeness) {
  return {v1::PassageMatch::METHOD_EMBEDDING, likeness.cosine, likeness.standard_score};
}

Verdict ByWords(double share) { return {v1::PassageMatch::METHOD_WORDS, share, share}; }

}  // namespace

std::optional<Verdict> JudgeAnswer(const Clues& clues) {
  if (clues.likeness.standard_score >= kConvincingScore) return ByMeaning(clues.likeness);
  // A model makes nothing of a name or a ring's number, so having every word counts too.
  const double least_share = clues.is_embedded ? kAllWords : kLeastShareOfWords;
  if (clues.word_share >= least_share) return ByWords(clues.word_share);
  return std::nullopt;
}

std::optional<Verdict> JudgeOnTopic(const Clues& clues) {
  const Likeness& likeness = clues.likeness;
  const bool has_word = clues.word_share > 0;
  if ((likeness.standard_score >= kConvincingScore && !likeness.is_more_everyday) ||
      (likeness.standard_score >= kLeastTellingScore && has_word)) {
    return ByMeaning(likeness);
  }
  if (has_word && !clues.is_embedded) return ByWords(clues.word_share);
  return std::nullopt;
}

bool Outranks(const Verdict& first, const Verdict& second) {
  return std::pair(first.method, -first.strength) < std::pair(second.method, -second.strength);
}

}  // namespace misa::story
