// One alert: what was seen, and what a person may decide about it.

import { formDialog } from "../../lib/dialogs.js";
import { h } from "../../lib/dom.js";
import { capitalize, dateTime, dotted, enumName, isoDate, measurement } from "../../lib/format.js";
import { field, select } from "../../lib/forms.js";
import { link } from "../../lib/links.js";
import { badge, button, folded, row, smallPrint, table } from "../../lib/widgets.js";

/** @import { StudyContext } from "../../routes.js" */
/** @typedef {(review: Sparse<V1.Review>) => Promise<unknown>} Decide */

/** @type {[V1.Review.Fate, string][]} */
const FATES = [
  ["FATE_ALIVE", "Alive, with its tag"],
  ["FATE_DEAD", "Dead"],
  ["FATE_TAG_DROPPED", "The tag came off"],
  ["FATE_TAG_FAILED", "The tag failed"],
  ["FATE_CAPTURED", "Caught, or its tag taken off"],
  ["FATE_LOST", "Lost, and the search given up"],
];

/**
 * @param {StudyContext} context
 * @param {V1.Alert} alert
 * @param {{chosen: boolean, choose: (alert: V1.Alert) => void, onReviewed: () => unknown}} options
 */
export function alertItem({ api, session, study }, alert, { chosen, choose, onReviewed }) {
  const { animal, anomaly, id } = alert;
  /** @type {Decide} */
  const decide = (review) =>
    api.post("/v1/alerts:review", { study: study.name, alert: id, review }).then(onReviewed);
  const summary = h(
    "button",
    {
      type: "button",
      class: "summary",
      "aria-expanded": String(chosen),
      onclick: () => choose(alert),
    },
    h(
      "span",
      { class: "row" },
      h("strong", {}, animal),
      enumName(anomaly?.kind ?? ""),
      badgesOf(alert),
    ),
    h("span", { class: "small" }, dotted(dateTime(anomaly?.detect_time), anomaly?.area)),
  );
  return h(
    "li",
    { class: chosen ? "alert stack chosen" : "alert stack", "data-alert": id },
    summary,
    chosen && details(alert),
    chosen && session.has("ROLE_EDITOR", study.name) && decisions(alert, decide),
  );
}

/** @param {V1.Alert} alert */
const isReviewed = ({ review }) =>
  review !== undefined && review.decision !== "DECISION_UNSPECIFIED";

/** @param {V1.Alert} alert */
function badgesOf(alert) {
  const { review, state } = alert;
  const resolved = review?.decision === "DECISION_RESOLVED";
  return [
    state === "STATE_OPEN"
      ? badge("Ongoing", "danger")
      : badge(state === "STATE_CLEARED" ? "Over" : "Withdrawn"),
    review &&
      isReviewed(alert) &&
      badge(enumName(resolved ? review.fate : review.decision), "accent"),
  ];
}

/** @param {V1.Alert} alert */
function details({ animal, anomaly, last_fix, review, study }) {
  const drivers = (anomaly?.drivers ?? []).map(({ input, seen, expected, unit }) => [
    capitalize(input),
    ...[seen, expected].map((value) => `${measurement(value)} ${unit}`),
  ]);
  const date = anomaly?.detect_time && isoDate(anomaly.detect_time);
  // In full, since somebody may have to walk there.
  const last = last_fix && `${last_fix.latitude?.toFixed(5)}, ${last_fix.longitude?.toFixed(5)}`;
  return [
    h("p", {}, anomaly?.explanation),
    review?.note && h("p", {}, "Note: ", h("q", {}, review.note)),
    // That is not when the episode ended: an area's alert waits until the animal has stayed away.
    anomaly?.clear_time && smallPrint(`The alert closed on ${dateTime(anomaly.clear_time)}.`),
    last && smallPrint(`Latest fix: ${last}, on ${dateTime(last_fix.time)}.`),
    drivers.length > 0 && folded("The evidence", table(["Measure", "Seen", "Expected"], drivers)),
    h("a", { href: link("animal", { study, animal, date }) }, `Open ${animal}`),
  ];
}

/**
 * @param {V1.Alert} alert
 * @param {Decide} decide
 */
function decisions(alert, decide) {
  const offer = (/** @type {string} */ label, /** @type {V1.Review.Decision} */ decision) =>
    alert.review?.decision !== decision && button(label, () => decide({ decision }));
  const hasFinalFate =
    alert.review?.decision === "DECISION_RESOLVED" && alert.review.fate !== "FATE_ALIVE";
  return row(
    !hasFinalFate && offer("Acknowledge", "DECISION_ACKNOWLEDGED"),
    !hasFinalFate && offer("Dismiss", "DECISION_DISMISSED"),
    button("Close with a fate", () => askFate(alert, decide)),
    isReviewed(alert) && offer("Take back", "DECISION_REOPENED"),
  );
}

/**
 * @param {V1.Alert} alert
 * @param {Decide} decide
 */
function askFate({ animal, review }, decide) {
  const fate = select(FATES, review?.fate);
  const note = h("textarea", { rows: 3 }, review?.note);
  const submit = () =>
    decide({ decision: "DECISION_RESOLVED", fate: FATES[fate.selectedIndex][0], note: note.value });
  formDialog(
    { title: `What became of ${animal}?`, verb: "Close the alert", submit },
    field(
      "Fate",
      fate,
      "Any but the first stops this animal's alerts, until you take it back in History.",
    ),
    field("Note", note),
  );
}
