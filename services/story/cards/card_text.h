// A card's text, from a writer or from a person. Pure functions.

#ifndef MISA_SERVICES_STORY_CARDS_CARD_TEXT_H_
#define MISA_SERVICES_STORY_CARDS_CARD_TEXT_H_

#include "common/base/status.h"
#include "misa/v1/cards.pb.h"
#include "services/story/facts/outline.h"
#include "services/story/prose/compose.h"

namespace misa::story {

// A card with the outline's facts, figures and map, and no prose yet.
v1::Card CardFromOutline(const Outline& outline);

// Gives it its headline, story and sources, and records the writer's sentences.
void SetProse(const Prose& prose, v1::Card& card);

// Applies a person's headline or story and has the checker read them. Returns whether the card
// changed, and leaves it alone on an error.
absl::StatusOr<bool> ApplyEdit(const v1::EditCardRequest& edit, v1::Card& card);

// Fails with CARD_NOT_PUBLIC if the checker objects to coordinates in its headline or story.
absl::Status RequireNoCoordinates(const v1::Card& card);

// Fails with CARD_CHANGED unless `version` is 0 or the card's.
absl::Status RequireVersion(const v1::Card& card, int version);

}  // namespace misa::story

#endif  // MISA_SERVICES_STORY_CARDS_CARD_TEXT_H_
