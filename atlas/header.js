// The bar at the top: where the user is, where they can go, and who they are.

import { h } from "./lib/dom.js";
import { simulatedBadge } from "./lib/layout.js";
import { go, link } from "./lib/links.js";
import { Session } from "./lib/session.js";
import { badge, button } from "./lib/widgets.js";
import { STUDY_VIEWS } from "./routes.js";

/**
 * @param {string} view
 * @param {Session} [session]
 * @param {V1.Study} [study]
 */
export function header(view, session, study) {
  const skip = () => document.getElementById("main")?.focus();
  const logo = h("img", { src: "atlas/icon.svg", alt: "", width: 26, height: 26 });
  return [
    button("Skip to the content", skip, { class: "skip" }),
    h("a", { class: "brand", href: link("") }, logo, "MISA"),
    session && study && [studyName(session, study), studyTabs(view, session, study)],
    h(
      "nav",
      { class: "site", "aria-label": "Site" },
      tab("Studies", link(""), view === ""),
      tab("Public atlas", link("atlas"), view === "atlas" || view === "card"),
      session?.caller.grants.some(({ role }) => role === "ROLE_CONTRIBUTOR") &&
        tab("Report", link("submit", { study: study?.name }), view === "submit"),
      session && account(view, session),
    ),
  ];
}

/**
 * @param {string} label
 * @param {string} href
 * @param {boolean} current
 */
function tab(label, href, current) {
  return h("a", { href, "aria-current": current && "page" }, label);
}

/**
 * @param {Session} session
 * @param {V1.Study} study
 */
function studyName(session, study) {
  return h(
    "div",
    { class: "study-name" },
    h("strong", {}, study.name),
    simulatedBadge(study),
    !session.has("ROLE_VIEWER", study.name) && badge("Public view"),
  );
}

/**
 * @param {string} view
 * @param {Session} session
 * @param {V1.Study} study
 */
function studyTabs(view, session, study) {
  const current = STUDY_VIEWS[view].under ?? view;
  const tabs = Object.entries(STUDY_VIEWS)
    .filter(([, { role, under }]) => !under && (!role || session.has(role, study.name)))
    .map(([name, { title }]) => tab(title, link(name, { study: study.name }), name === current));
  return h("nav", { class: "study-tabs", "aria-label": "Study" }, tabs);
}

/**
 * @param {string} view
 * @param {Session} session
 */
function account(view, session) {
  if (session.anonymous) {
    const next = view === "sign-in" ? undefined : location.hash;
    return tab("Sign in", link("sign-in", { next }), view === "sign-in");
  }
  const signOut = () => {
    Session.signOut();
    go(link(""));
  };
  const title = `Signed in as ${session.caller.token_name || "the server's owner"}`;
  return session.hasToken && button("Sign out", signOut, { class: "quiet", title });
}
