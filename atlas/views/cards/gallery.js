// The public atlas: every published story.

import { h } from "../../lib/dom.js";
import { millis } from "../../lib/format.js";
import { page } from "../../lib/layout.js";
import { link } from "../../lib/links.js";
import { emptyState, figures } from "../../lib/widgets.js";
import { thumbnail } from "../../map/thumbnail.js";
import { asPublic, byline, routeOf } from "./card.js";

/** @param {import("../../routes.js").Context} context */
export async function render({ api, session, signal }) {
  const publicApi = asPublic(api);
  const studies = await publicApi.list("/v1/studies", {}, "studies");
  const lists = await Promise.all(
    studies.map(({ name }) => publicApi.list("/v1/cards", { study: name }, "cards")),
  );
  const cards = lists.flat().sort((a, b) => millis(b.publish_time) - millis(a.publish_time));
  const advice = session.anonymous
    ? "Come back soon."
    : "Write one on an animal's page and publish it. Its study must be published too, under Sharing.";
  return page(
    h(
      "div",
      { class: "masthead stack" },
      h("h1", {}, "Public atlas"),
      h(
        "p",
        { class: "muted" },
        "Journeys of tracked animals, told from their data. Positions are delayed and rounded to keep the animals safe.",
      ),
    ),
    cards.length > 0
      ? h(
          "div",
          { class: "grid" },
          cards.map((card) => tile(card, signal)),
        )
      : emptyState("No story has been published yet", advice),
  );
}

/**
 * @param {V1.Card} card
 * @param {AbortSignal} signal
 */
function tile(card, signal) {
  const picture = thumbnail(signal, async (map) => {
    const { paint, fit } = routeOf(card, false);
    map.draw("route", paint);
    map.fit(fit);
  });
  const href = link("card", { study: card.study, card: card.id });
  const title = h(
    "div",
    { class: "stack tight" },
    byline(card),
    h("h2", {}, h("a", { href }, card.headline)),
  );
  const keyFigures = figures(
    card.key_figures.slice(0, 2).map(({ label, value }) => [value, label]),
  );
  return h(
    "article",
    { class: "tile" },
    picture,
    h("div", { class: "story stack" }, title, keyFigures),
  );
}
