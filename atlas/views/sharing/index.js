// Who sees what of a study: the public, and the holders of tokens.

import { heading, page } from "../../lib/layout.js";
import { tabbed } from "../../lib/panes.js";
import { publicPane } from "./public_view.js";
import { settingsPane } from "./settings.js";
import { tokensPane } from "./tokens.js";

/** @param {import("../../routes.js").StudyContext} context */
export async function render(context) {
  return page(
    heading("Sharing"),
    tabbed(context, {
      public: { title: "The public", show: publicPane },
      tokens: { title: "People and tokens", show: tokensPane },
      settings: { title: "Settings", show: settingsPane },
    }),
  );
}
