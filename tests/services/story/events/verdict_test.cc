#include "services/story/events/verdict.h"

#include "tests/support/status.h"

namespace misa::story {
namespace {

constexpr auto kNoMatch = v1::PassageMatch::METHOD_UNSPECIFIED;
constexpr auto kByMeaning = v1::PassageMatch::METHOD_EMBEDDING;
constexpr auto kByWords = v1::PassageMatch::METHOD_WORDS;

v1::PassageMatch::Method MethodOf(const std::optional<Verdict>& verdict) {
  return verdict.value_or(Verdict()).method;
}

Clues Embedded(double standard_score, double word_share) {
  return {.word_share = word_share,
          .is_embedded = true,
          .likeness = {.standard_score = standard_score}};
}

TEST(VerdictTest, AnAnswerThatTheModelFindsUnlikeNeedsEveryWord) {
  EXPECT_EQ(MethodOf(JudgeAnswer(Embedded(5, 0))), kByMeaning);
  EXPECT_EQ(MethodOf(JudgeAnswer(Embedded(1, 1))), kByWords);
  EXPECT_EQ(MethodOf(JudgeAnswer(Embedded(1, 0.5))), kNoMatch);
  EXPECT_EQ(MethodOf(JudgeAnswer({.word_share = 0.5})), kByWords);
  EXPECT_EQ(MethodOf(JudgeAnswer({.word_share = 0.1})), kNoMatch);
}

TEST(VerdictTest, OnATopicAWeakLikenessNeedsAWordAndAWordNeedsSomeLikeness) {
  EXPECT_EQ(MethodOf(JudgeOnTopic(Embedded(3, 0.1))), kByMeaning);
  EXPECT_EQ(MethodOf(JudgeOnTopic(Embedded(3, 0))), kNoMatch);
  EXPECT_EQ(MethodOf(JudgeOnTopic(Embedded(1, 0.1))), kNoMatch);
  EXPECT_EQ(MethodOf(JudgeOnTopic({.word_share = 0.1})), kByWords);
}

TEST(VerdictTest, WhatIsMoreLikeAnEverydayTextIsNotOnTopic) {
  Clues clues = Embedded(5, 0);
  EXPECT_EQ(MethodOf(JudgeOnTopic(clues)), kByMeaning);
  clues.likeness.is_more_everyday = true;
  EXPECT_EQ(MethodOf(JudgeOnTopic(clues)), kNoMatch);
}

TEST(VerdictTest, MeaningOutranksWordsWhateverTheirStrengths) {
  EXPECT_TRUE(Outranks({kByMeaning, 0, 2}, {kByWords, 0, 9}));
  EXPECT_TRUE(Outranks({kByWords, 0, 2}, {kByWords, 0, 1}));
  EXPECT_FALSE(Outranks({kByWords, 0, 1}, {kByWords, 0, 1}));
}

}  // namespace
}  // namespace misa::story
