// Parts of a view that load by themselves: tabs, lists that change, and uploads.

import { isCancelled } from "./api.js";
import { fill, h } from "./dom.js";
import { remember } from "./links.js";
import { button, errorBox, Slot, tabs } from "./widgets.js";

/** @import { Api } from "./api.js" */
/** @import { Child } from "./dom.js" */
/** @import { StudyContext } from "../routes.js" */
/** @typedef {() => Promise<void>} Reload */
/**
 * @typedef {{title: string, role?: V1.Role, show: (context: StudyContext) => Promise<Child>}} Pane
 */

/**
 * A tab for each pane that the caller's role reaches. A pane's signal aborts when it is left.
 * @param {StudyContext} context
 * @param {Record<string, Pane>} panes
 */
export function tabbed(context, panes) {
  const slot = new Slot();
  slot.element.role = "tabpanel";
  const choose = (/** @type {string} */ tab) => {
    remember({ tab });
    slot.load((left) => {
      const signal = AbortSignal.any([left, context.signal]);
      return panes[tab].show({ ...context, signal, api: context.api.with({ signal }) });
    }, "Loading…");
  };
  const names = Object.entries(panes)
    .filter(([, { role }]) => !role || context.session.has(role, context.study.name))
    .map(([name, { title }]) => /** @type {[string, string]} */ ([name, title]));
  const bar = tabs(names, context.parameters.tab, choose);
  return h("div", { class: "stack loose" }, bar, slot.element);
}

/**
 * Content that is fetched anew after a change. The keyboard's focus stays within it.
 * @param {(reload: Reload) => Promise<Child>} produce
 */
export function reloading(produce) {
  const slot = new Slot();
  const { element } = slot;
  element.tabIndex = -1;
  const reload = async () => {
    const focused = element.contains(document.activeElement);
    await slot.load(() => produce(reload));
    if (focused) element.focus({ preventScroll: true });
  };
  reload();
  return { element, reload };
}

/**
 * A row of a `list`.
 * @param {Child} title
 * @param {Child} detail
 * @param {Child[]} actions
 */
export function entry(title, detail, ...actions) {
  const text = [h("div", { class: "row" }, title), h("div", { class: "small" }, detail)];
  return h(
    "li",
    { class: "entry" },
    h("div", {}, text),
    h("div", { class: "row end" }, ...actions),
  );
}

/**
 * @param {string} label
 * @param {Child[]} entries
 */
export const list = (label, entries) =>
  entries.length > 0 && h("ul", { class: "list", "aria-label": label }, ...entries);

/**
 * Facts on one line, without those that are missing.
 * @param {(string | false | undefined)[]} facts
 */
export const dotted = (...facts) => facts.filter(Boolean).join(" · ");

/**
 * Shows an upload's progress in `place`, and then what `send` returns, or why it failed.
 * @param {HTMLElement} place
 * @param {Api} api
 * @param {(api: Api, onProgress: (share: number) => void) => Promise<Child>} send
 */
export async function showUpload(place, api, send) {
  const stop = new AbortController();
  const bar = h("progress", { "aria-label": "Upload", value: 0 });
  const stage = h("span", { class: "small" }, "Sending…");
  const cancel = button("Cancel", () => stop.abort(), { class: "quiet" });
  const onProgress = (/** @type {number} */ share) => {
    bar.value = share;
    if (share < 1) return;
    // The server has the whole file, and may store it whether or not anybody waits.
    cancel.remove();
    bar.removeAttribute("value");
    fill(stage, "Reading…");
  };
  fill(
    place,
    h("div", { class: "stack tight" }, bar, h("div", { class: "row spread" }, stage, cancel)),
  );
  const outcome = await send(api.with({ signal: stop.signal }), onProgress).catch((error) =>
    isCancelled(error) ? h("p", { class: "muted" }, "Cancelled.") : errorBox(error),
  );
  fill(place, outcome);
}

/**
 * Waits so long, or until the signal aborts.
 * @param {number} milliseconds
 * @param {AbortSignal} signal
 */
export function pause(milliseconds, signal) {
  return new Promise((resolve) => {
    const end = () => {
      clearTimeout(timer);
      signal.removeEventListener("abort", end);
      resolve(undefined);
    };
    const timer = setTimeout(end, signal.aborted ? 0 : milliseconds);
    signal.addEventListener("abort", end);
  });
}
