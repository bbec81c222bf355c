#include "services/story/tools/writer_score.h"

#include <algorithm>

#include "services/story/checker/checker.h"
#include "services/story/prose/compose.h"
#include "services/story/prose/likeness.h"

namespace misa::story {
namespace {

constexpr double kCopiedShare = 0.9;

bool CopiesAFact(const v1::Sentence& sentence, const v1::FactSheet& sheet) {
  return std::ranges::any_of(sheet.facts(), [&](const v1::Fact& fact) {
    return SharedWordShare(sentence.text(), fact.text()) >= kCopiedShare;
  });
}

void CountTemplateSentences(const Prose& prose, const v1::FactSheet& sheet,
                            v1::WriterScore& score) {
  const checker::Checker checker(sheet);
  const auto passes = [&](const v1::Sentence& sentence) { return checker.Check(sentence).empty(); };
  score.set_drafted_count(score.drafted_count() + std::ssize(prose.sentences));
  score.set_passed_count(score.passed_count() + std::ranges::count_if(prose.sentences, passes));
}

void CountModelSentences(const Prose& prose, const v1::FactSheet& sheet, v1::WriterScore& score) {
  const bool lost_headline =
      prose.model_failure.ok() && prose.headline.origin() == v1::Sentence::ORIGIN_TEMPLATE;
  const int passed_count =
      std::ranges::count(prose.sentences, v1::Sentence::ORIGIN_MODEL, &v1::Sentence::origin);
  const int rejected_count = std::ssize(prose.replacements) - (lost_headline ? 1 : 0);
  score.set_passed_count(score.passed_count() + passed_count);
  score.set_drafted_count(score.drafted_count() + passed_count + rejected_count);
  for (const v1::Sentence& sentence : prose.sentences) {
    if (sentence.origin() == v1::Sentence::ORIGIN_TEMPLATE) continue;
    score.set_model_sentence_count(score.model_sentence_count() + 1);
    if (CopiesAFact(sentence, sheet)) score.set_copied_count(score.copied_count() + 1);
  }
}

void AddStory(const Prose& prose, const v1::FactSheet& sheet, v1::WriterScore& score) {
  v1::WriterScore::Story& story = *score.add_stories();
  *story.mutable_fact_sheet() = sheet;
  *story.mutable_headline() = prose.headline;
  story.mutable_sentences()->Assign(prose.sentences.begin(), prose.sentences.end());
  story.mutable_replacements()->Assign(prose.replacements.begin(), prose.replacements.end());
  story.set_failure(prose.model_failure.message());
  if (!prose.model.empty()) score.set_writer(prose.model);
  if (!prose.model_failure.ok()) score.set_failed_story_count(score.failed_story_count() + 1);
  score.set_sentence_count(score.sentence_count() + story.sentences_size());
  score.set_prompt_token_count(score.prompt_token_count() + prose.prompt_token_count);
  score.set_reply_token_count(score.reply_token_count() + prose.reply_token_count);
}

// Whether asking again, with another sheet, would go the same way.
bool IsServersFault(const absl::Status& failure) {
  return !failure.ok() && ReasonOf(failure) != kLlmReplyBroken && ReasonOf(failure) != kLlmRefused;
}

}  // namespace

absl::StatusOr<v1::WriterScore> ScoreWriter(std::span<const v1::FactSheet> sheets,
                                            const ChatClient* model, int seed,
                                            const Progress& progress) {
  v1::WriterScore score;
  score.set_writer(model == nullptr ? "template" : model->writer());
  absl::Duration generation_time;
  for (const v1::FactSheet& sheet : sheets) {
    ABSL_RETURN_IF_ERROR(
        progress(static_cast<double>(score.stories_size()) / sheets.size(), score.writer()));
    const Prose prose = Compose({}, sheet, model, seed);
    if (score.stories().empty() && IsServersFault(prose.model_failure)) return prose.model_failure;
    AddStory(prose, sheet, score);
    (model == nullptr ? CountTemplateSentences : CountModelSentences)(prose, sheet, score);
    generation_time += prose.generation_time;
  }
  if (generation_time > absl::ZeroDuration()) {
    score.set_tokens_per_second(score.reply_token_count() / absl::ToDoubleSeconds(generation_time));
  }
  return score;
}

}  // namespace misa::story
