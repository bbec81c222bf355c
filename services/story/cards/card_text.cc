#include "services/story/cards/card_text.h"

#include <algorithm>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"

#include "common/rpc/convert.h"
#include "services/story/prose/citation.h"
#include "services/story/prose/edits.h"

namespace misa::story {
namespace {

constexpr size_t kMaxHeadlineBytes = 300;
constexpr size_t kMaxStoryBytes = 20'000;
constexpr size_t kLeastParagraphSentences = 3;

v1::Fact::Topic TopicOfSentence(const v1::FactSheet& sheet, const v1::Sentence& sentence) {
  if (sentence.fact_ids().empty()) return v1::Fact::TOPIC_UNSPECIFIED;
  const auto fact = std::ranges::find(sheet.facts(), sentence.fact_ids(0), &v1::Fact::id);
  return fact == sheet.facts().end() ? v1::Fact::TOPIC_UNSPECIFIED : fact->topic();
}

// A paragraph ends where the topic changes, once it is long enough and enough is left for another.
std::string JoinParagraphs(const v1::FactSheet& sheet, std::span<const v1::Sentence> sentences) {
  std::string story;
  for (size_t i = 0, start = 0; i < sentences.size(); ++i) {
    const bool breaks =
        i - start >= kLeastParagraphSentences && sentences.size() - i >= kLeastParagraphSentences &&
        TopicOfSentence(sheet, sentences[i]) != TopicOfSentence(sheet, sentences[i - 1]);
    if (breaks) start = i;
    if (i > 0) story += breaks ? "\n\n" : " ";
    story += sentences[i].text();
  }
  return story;
}

bool IsFromTracks(const v1::Fact& fact) { return fact.topic() < v1::Fact::TOPIC_FORECAST; }

// The map and the figures always rest on the tracks. Anything else counts only where it is cited.
void ListSources(v1::Card& card) {
  const v1::CardRecord& record = card.record();
  card.clear_sources();
  const auto add = [&](const std::string& source) {
    if (std::ranges::count(card.sources(), source) == 0) card.add_sources(source);
  };
  add("Tracking data");
  for (const v1::Fact& fact : record.fact_sheet().facts()) {
    if (IsFromTracks(fact)) {
      if (std::ranges::any_of(fact.values(), &v1::FactValue::has_place)) {
        add("Place names from Natural Earth");
      }
    } else if (Cites(record.headline(), fact.id()) || AnyCites(record.sentences(), fact.id())) {
      add(fact.source());
    }
  }
}

absl::StatusOr<std::string> ReadEditedText(std::string_view text, std::string_view field,
                                           size_t max_bytes) {
  std::string tidy =
      absl::StrReplaceAll(absl::StripAsciiWhitespace(text), {{"\r\n", "\n"}, {"\t", " "}});
  if (tidy.empty() || tidy.size() > max_bytes) {
    return InvalidArgument("INVALID_CARD_TEXT", absl::StrCat("The ", field, " must have from 1 to ",
                                                             max_bytes, " bytes."));
  }
  if (std::ranges::any_of(tidy, [](char c) { return absl::ascii_iscntrl(c) && c != '\n'; })) {
    return InvalidArgument(
        "INVALID_CARD_TEXT",
        absl::StrCat("The ", field, " holds control characters. Give plain text."));
  }
  return tidy;
}

}  // namespace

v1::Card CardFromOutline(const Outline& outline) {
  v1::Card card;
  card.set_audience(outline.sheet.audience());
  *card.mutable_record()->mutable_fact_sheet() = outline.sheet;
  card.mutable_key_figures()->Add(outline.key_figures.begin(), outline.key_figures.end());
  card.mutable_map_markers()->Add(outline.map_markers.begin(), outline.map_markers.end());
  for (const Fix& fix : outline.map_line) *card.add_map_line() = rpc::ToProto(fix);
  return card;
}

void SetProse(const Prose& prose, v1::Card& card) {
  v1::CardRecord& record = *card.mutable_record();
  *record.mutable_headline() = prose.headline;
  record.mutable_sentences()->Assign(prose.sentences.begin(), prose.sentences.end());
  record.mutable_replacements()->Assign(prose.replacements.begin(), prose.replacements.end());
  card.set_headline(prose.headline.text());
  card.set_story(JoinParagraphs(record.fact_sheet(), prose.sentences));
  ListSources(card);
}

absl::StatusOr<bool> ApplyEdit(const v1::EditCardRequest& edit, v1::Card& card) {
  std::string headline = card.headline();
  std::string story = card.story();
  if (edit.has_headline()) {
    ABSL_ASSIGN_OR_RETURN(headline, ReadEditedText(edit.headline(), "headline", kMaxHeadlineBytes));
    if (absl::StrContains(headline, '\n')) {
      return InvalidArgument("INVALID_CARD_TEXT", "The headline must be one line.");
    }
  }
  if (edit.has_story()) {
    ABSL_ASSIGN_OR_RETURN(story, ReadEditedText(edit.story(), "story", kMaxStoryBytes));
  }
  // Checked first, so that repeating an edit is no conflict with itself.
  if (headline == card.headline() && story == card.story()) return false;
  ABSL_RETURN_IF_ERROR(RequireVersion(card, edit.version()));

  v1::CardRecord& record = *card.mutable_record();
  const std::vector<v1::Sentence> before(record.sentences().begin(), record.sentences().end());
  const std::vector<v1::Sentence> after = CheckEditedStory(record.fact_sheet(), story, before);
  record.mutable_sentences()->Assign(after.begin(), after.end());
  *record.mutable_headline() =
      CheckEditedHeadline(record.fact_sheet(), headline, record.headline());
  card.set_headline(std::move(headline));
  card.set_story(std::move(story));
  card.set_edited(true);
  card.set_version(card.version() + 1);
  ListSources(card);
  return true;
}

absl::Status RequireNoCoordinates(const v1::Card& card) {
  auto sentences = card.record().sentences();
  *sentences.Add() = card.record().headline();
  for (const v1::Sentence& sentence : sentences) {
    for (const v1::Objection& objection : sentence.objections()) {
      if (objection.kind() != v1::Objection::KIND_COORDINATES) continue;
      return FailedPrecondition("CARD_NOT_PUBLIC",
                                absl::StrCat(objection.message(),
                                             " An edit of a published card shows at once, so take "
                                             "that out, or unpublish the card first."));
    }
  }
  return absl::OkStatus();
}

absl::Status RequireVersion(const v1::Card& card, int version) {
  if (version == 0 || version == card.version()) return absl::OkStatus();
  return Error(absl::StatusCode::kAborted, "CARD_CHANGED",
               "Somebody has edited the card meanwhile. Read it again.");
}

}  // namespace misa::story
