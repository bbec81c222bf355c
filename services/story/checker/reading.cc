#include "services/story/checker/reading.h"

#include <algorithm>
#include <optional>

namespace misa::story::checker {
namespace {

template <typename T>
bool Holds(const Token& token) {
  return token.value && std::holds_alternative<T>(*token.value);
}

bool IsWord(const Token& token, std::string_view list) {
  return !token.value && !token.is_subject && token.sense.word_count == 1 &&
         IsOneOf(token.first_word, list);
}

bool IsVerb(const Token& token) {
  if (token.value || token.is_subject) return false;
  return IsOneOf(token.sense.meaning,
                 "travel begin leave arrive end take rest live fly walk swim cross first_seen "
                 "last_seen is was were has had may") ||
         token.first_word.ends_with("ed") ||
         (token.first_word.ends_with("ing") && token.first_word != "during");
}

// Whether a new phrase starts at `index`. "Lleida, Spain" and "between 3 and 9 May" stay whole.
bool StartsPhrase(std::span<const Token> tokens, size_t index) {
  if (index == 0 || index + 1 == tokens.size()) return false;
  const Token& before = tokens[index - 1];
  const Token& after = tokens[index + 1];
  if (IsWord(tokens[index], ", and")) {
    const bool joins_like =
        before.value && after.value && before.value->index() == after.value->index();
    const bool opened_by_between = index >= 2 && IsWord(tokens[index - 2], "between");
    return !joins_like || !(Holds<Name>(before) || opened_by_between);
  }
  if (Holds<Date>(after) && IsWord(tokens[index], "before after")) return false;
  return IsWord(tokens[index],
                "; : ( ) — but then before after while whilst where which when or although yet");
}

std::vector<std::span<const Token>> SplitPhrases(std::span<const Token> tokens) {
  std::vector<std::span<const Token>> phrases;
  size_t start = 0;
  for (size_t index = 1; index <= tokens.size(); ++index) {
    if (index < tokens.size() && !StartsPhrase(tokens, index)) continue;
    const std::span<const Token> phrase = tokens.subspan(start, index - start);
    // In ", and then", one phrase starts.
    if (index < tokens.size() &&
        std::ranges::all_of(
            phrase,
            [](const Token& token) { return IsWord(token, ", ; and but then only just"); })) {
      continue;
    }
    phrases.push_back(phrase);
    start = index;
  }
  return phrases;
}

bool OpensWith(std::span<const Token> phrase, std::string_view list) {
  return std::ranges::any_of(phrase.first(std::min<size_t>(phrase.size(), 3)),
                             [&](const Token& token) { return IsWord(token, list); });
}

// A phrase tells an event of its own if it has a verb, or borrows one: "and near Fez for 3 days".
// It does not if it says more of the last event, or is like "on the best recorded day".
bool TellsEvent(std::span<const Token> phrase) {
  const auto is_actor = [](const Token& token) { return token.is_subject || IsWord(token, "it"); };
  const bool has_actor = std::ranges::any_of(phrase, is_actor);
  const Token& first = phrase[phrase.size() > 1 && IsWord(phrase[0], ",") ? 1 : 0];
  if (IsWord(first, "which where")) return false;
  if (!has_actor && (IsWord(first, "on over during") ||
                     (&first != phrase.data() && IsWord(first, "starting beginning measured")))) {
    return false;
  }
  return std::ranges::any_of(phrase, IsVerb) ||
         (OpensWith(phrase, "and then") &&
          std::ranges::count_if(phrase, [](const Token& token) { return !!token.value; }) > 1);
}

Sequence SequenceOf(std::span<const Token> phrase, bool is_first) {
  const auto verb = std::ranges::find_if(phrase, IsVerb);
  const std::span<const Token> opening(phrase.begin(), verb);
  if (verb == phrase.end()) return Sequence::kUnstated;
  if (OpensWith(opening, "after having")) return Sequence::kEarlier;
  if (OpensWith(opening, "before")) return Sequence::kLater;
  return !is_first && OpensWith(opening, "then later") ? Sequence::kLater : Sequence::kUnstated;
}

Cue VerbCue(const Token& token) {
  const std::string_view meaning = token.sense.meaning;
  if (meaning == "leave") return Cue::kLeave;
  if (meaning == "arrive") return Cue::kArrive;
  if (IsOneOf(meaning, "begin first_seen")) return Cue::kBegin;
  if (IsOneOf(meaning, "end break_off")) return Cue::kEnd;
  return IsOneOf(meaning, "cross crossing") ? Cue::kVia : Cue::kNone;
}

// The cue of the nearest verb before `index` in its clause, or else of the first one after it.
Cue ClauseCue(std::span<const Token> clause, size_t index) {
  const auto decides = [](const Token& token) {
    return VerbCue(token) != Cue::kNone || token.sense.meaning == "rest";
  };
  for (size_t before = index; before-- > 0;) {
    if (decides(clause[before])) return VerbCue(clause[before]);
  }
  const auto after = std::ranges::find_if(clause.subspan(index), decides);
  return after == clause.end() ? Cue::kNone : VerbCue(*after);
}

// Looks back from a value over what may stand between it and its preposition.
std::optional<Cue> PrepositionCue(std::span<const Token> clause, size_t index) {
  const bool is_name = Holds<Name>(clause[index]);
  for (size_t before = index; before-- > 0;) {
    const Token& token = clause[before];
    if (IsWord(token, "from since between")) return Cue::kFrom;
    if (IsWord(token, "to until till into –")) return Cue::kTo;
    if (is_name && IsWord(token, "towards toward")) return Cue::kTo;
    if (is_name && IsWord(token, "over across through via past")) return Cue::kVia;
    if (IsWord(token, "and") && before >= 2 && IsWord(clause[before - 2], "between")) {
      return Cue::kTo;
    }
    if (is_name && IsWord(token, "for") && ClauseCue(clause, before) != Cue::kNone) return Cue::kTo;
    const bool skipped = is_name ? Holds<Name>(token) || Holds<Direction>(token) ||
                                       IsWord(token, "the a , and in near of town city area place")
                                 : IsWord(token, "the about around");
    if (!skipped) break;
  }
  return std::nullopt;
}

Cue CueOf(std::span<const Token> clause, size_t index) {
  if (Holds<Direction>(clause[index])) return Cue::kNone;
  if (Holds<Amount>(clause[index])) return PrepositionCue(clause, index).value_or(Cue::kNone);
  if (const std::optional<Cue> cue = PrepositionCue(clause, index)) {
    const bool sets_out = cue == Cue::kFrom && ClauseCue(clause, index) == Cue::kBegin;
    return sets_out ? Cue::kBegin : *cue;
  }
  // In "from Oban on 9 May to Thies on 4 June", a date plays the part of its place.
  if (index >= 2 && Holds<Date>(clause[index]) && IsWord(clause[index - 1], "on in") &&
      Holds<Name>(clause[index - 2]) && ClauseCue(clause, index) == Cue::kNone) {
    return PrepositionCue(clause, index - 2).value_or(Cue::kNone);
  }
  return ClauseCue(clause, index);
}

Bound BoundOf(std::span<const Token> clause, size_t index) {
  if (index == 0 || !Holds<Date>(clause[index])) return Bound::kNone;
  if (IsWord(clause[index - 1], "by")) return Bound::kBy;
  if (IsWord(clause[index - 1], "after")) return Bound::kAfter;
  return IsWord(clause[index - 1], "before") ? Bound::kBefore : Bound::kNone;
}

void AddToken(std::span<const Token> clause, size_t index, Position position, Reading& reading) {
  const Token& token = clause[index];
  reading.names_subject |= token.is_subject;
  reading.has_pronoun |= IsWord(token, "it its");
  if (token.value) {
    Mention mention{*token.value, token.text, position, CueOf(clause, index),
                    BoundOf(clause, index)};
    if (index + 1 < clause.size() && clause[index + 1].sense.word_class != WordClass::kGrammar) {
      mention.next_meaning = clause[index + 1].sense.meaning;
    }
    reading.mentions.push_back(std::move(mention));
  } else if (token.sense.word_class != WordClass::kGrammar) {
    reading.terms.push_back({token.sense.word_class, token.sense.meaning, token.text, position});
  }
}

}  // namespace

bool Reading::Has(std::string_view meaning) const {
  return std::ranges::any_of(terms, [&](const Term& term) { return term.meaning == meaning; });
}

bool Reading::ClauseHas(int clause, std::string_view meaning) const {
  return std::ranges::any_of(terms, [&](const Term& term) {
    return term.position.clause == clause && term.meaning == meaning;
  });
}

Reading Parse(std::span<const Token> tokens) {
  const std::vector<std::span<const Token>> phrases = SplitPhrases(tokens);
  Reading reading;
  // A phrase that tells no event belongs to the clause before it, unless it opens the next one.
  for (int first = 0, end = 0; first < std::ssize(phrases); first = end) {
    while (end + 1 < std::ssize(phrases) && !TellsEvent(phrases[end])) ++end;
    reading.clauses.push_back(SequenceOf(phrases[end++], first == 0));
    while (end < std::ssize(phrases) && !TellsEvent(phrases[end]) &&
           !OpensWith(phrases[end], "; but then and")) {
      ++end;
    }
    if (std::ranges::none_of(std::span(phrases).subspan(end), TellsEvent)) end = phrases.size();
    const std::span<const Token> clause(phrases[first].begin(), phrases[end - 1].end());
    size_t index = 0;
    for (int phrase = first; phrase < end; ++phrase) {
      const Position position{static_cast<int>(reading.clauses.size()) - 1, phrase};
      for (size_t i = 0; i < phrases[phrase].size(); ++i) {
        AddToken(clause, index++, position, reading);
      }
    }
  }
  return reading;
}

}  // namespace misa::story::checker
