// One published story, for a frame in another site. It never reads a stored token.

import { Api } from "./lib/api.js";
import { fill, h } from "./lib/dom.js";
import { page } from "./lib/layout.js";
import { currentAddress } from "./lib/links.js";
import { errorBox } from "./lib/widgets.js";
import { cardSpread, readPublicCard, withdrawn } from "./views/cards/card.js";

async function render() {
  const card = await readPublicCard(new Api(), currentAddress().parameters);
  if (!card) return page(withdrawn());
  document.title = card.headline;
  const more = h("a", { href: `./${location.hash}`, target: "_blank" }, "Open in the MISA atlas");
  return cardSpread(card, new AbortController().signal, more);
}

addEventListener("hashchange", () => location.reload());
const content = await render().catch((error) => page(errorBox(error, () => location.reload())));
fill(document.body, h("main", { class: "embedded" }, content));
