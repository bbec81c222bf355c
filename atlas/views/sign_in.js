// Takes a token.

import { h } from "../lib/dom.js";
import { checkField, field, form, submitButton } from "../lib/forms.js";
import { heading } from "../lib/layout.js";
import { go, link } from "../lib/links.js";
import { Session } from "../lib/session.js";
import { sentence } from "../lib/widgets.js";

/** @param {import("../routes.js").Context} context */
export async function render({ parameters }) {
  const token = h("input", {
    type: "password",
    required: true,
    autocomplete: "current-password",
    pattern: "\\s*[!-~]+\\s*",
    title: "A token has no spaces or accents.",
  });
  const remember = h("input", { type: "checkbox" });
  const signIn = async () => {
    await Session.signIn(token.value.trim(), remember.checked);
    go(parameters.next?.startsWith("#/") ? parameters.next : link(""));
  };
  const hint =
    "A study's owner makes one under Sharing. The server's owner has `misa tokens print`.";
  return h(
    "div",
    { class: "page narrow" },
    h(
      "div",
      { class: "card stack" },
      heading("Sign in", "Published studies and stories need no token."),
      form(
        signIn,
        field("Token", token, sentence(hint)),
        checkField("Stay signed in on this device", remember),
        h("p", {}, submitButton("Sign in")),
      ),
    ),
  );
}
