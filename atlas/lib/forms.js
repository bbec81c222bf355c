// Inputs for files, numbers and times, and the dialogs that change something.

import { ApiError } from "./api.js";
import { h } from "./dom.js";
import { timestamp } from "./format.js";
import { button, confirmed, dialog, form, submitButton } from "./widgets.js";

/** @import { Attributes, Child } from "./dom.js" */

/**
 * Takes files that are dropped on it, or chosen with a click or a key.
 * @param {{label: string, hint: string, multiple?: boolean}} options
 * @param {(files: File[]) => unknown} onFiles
 */
export function dropZone({ label, hint, multiple = false }, onFiles) {
  const take = (/** @type {FileList | null | undefined} */ list) => {
    const files = [...(list ?? [])];
    input.value = ""; // So that the same file can be chosen again.
    if (files.length > 0) onFiles(multiple ? files : files.slice(0, 1));
  };
  const hover = (/** @type {DragEvent} */ event) => {
    event.preventDefault();
    zone.classList.toggle("over", event.type === "dragover");
  };
  const ondrop = (/** @type {DragEvent} */ event) => {
    hover(event);
    take(event.dataTransfer?.files);
  };
  /** @type {HTMLInputElement} */
  const input = h("input", { type: "file", multiple, onchange: () => take(input.files) });
  const zone = h(
    "label",
    { class: "drop-zone", ondragover: hover, ondragleave: hover, ondrop },
    h("strong", {}, label),
    h("span", { class: "small" }, hint),
    input,
  );
  return zone;
}

/**
 * @param {number} [value]
 * @param {Attributes} [attributes]
 */
export const numberInput = (value, attributes = {}) =>
  h("input", { type: "number", step: "any", value, ...attributes });

/**
 * Nothing if the input is blank.
 * @param {HTMLInputElement} input
 */
export const numberIn = (input) => (input.value === "" ? undefined : input.valueAsNumber);

/**
 * It takes UTC, whatever the device's zone. Say so in its label.
 * @param {Attributes} [attributes]
 */
export const timeInput = (attributes = {}) => h("input", { type: "datetime-local", ...attributes });

/**
 * RFC 3339, or nothing if the input is blank.
 * @param {HTMLInputElement} input Of a date, or of a date and a time.
 * @param {number} [laterMs]
 */
export const timeIn = (input, laterMs = 0) =>
  input.value === "" ? undefined : timestamp(input.valueAsNumber + laterMs);

/** @param {Child[]} content */
export const row = (...content) => h("div", { class: "row" }, ...content);

/**
 * What few need, folded away.
 * @param {string} summary
 * @param {Child[]} content
 */
export const folded = (summary, ...content) =>
  h("details", {}, h("summary", {}, summary), h("div", { class: "stack" }, ...content));

/**
 * A form in a dialog, which closes once `submit` has succeeded.
 * @param {{title: string, verb: string, submit: () => unknown}} options
 * @param {Child[]} content
 */
export function formDialog({ title, verb, submit }, ...content) {
  const send = async () => {
    await submit();
    element.close();
  };
  const cancel = button("Cancel", () => element.close());
  const buttons = h("div", { class: "row end" }, cancel, submitButton(verb));
  const element = dialog(title, form(send, ...content, buttons));
}

/**
 * A button that asks first.
 * @param {{verb?: string, name: string, consequence: string}} options
 * @param {() => unknown} action
 */
export function removeButton({ verb = "Delete", name, consequence }, action) {
  const ask = async () => (await confirmed(`${verb} “${name}”?`, consequence, verb)) && action();
  return button(verb, ask, { class: "quiet danger", "aria-label": `${verb} ${name}` });
}

/**
 * Hands a file to the browser's downloads.
 * @param {Blob} file
 * @param {string} name
 */
export function save(file, name) {
  const href = URL.createObjectURL(file);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {string} fileName */
export const withoutEnding = (fileName) => fileName.replace(/(\.\w{1,8})?(\.gz)?$/i, "");

/**
 * The server's advice names flags of `misa`. This names the form's fields in their place.
 * @param {string} text
 * @param {Record<string, string>} labels By flag.
 */
export const withLabels = (text, labels) =>
  text.replace(/(?<= )--[a-z][a-z-]*/g, (flag) => (labels[flag] ? `“${labels[flag]}”` : flag));

/**
 * Does that to a refusal, for a promise's `catch`.
 * @param {Record<string, string>} labels
 * @returns {(error: unknown) => never}
 */
export const relabel = (labels) => (error) => {
  if (error instanceof ApiError) error.message = withLabels(error.message, labels);
  throw error;
};
