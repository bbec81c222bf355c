// A study's name and speed limit, and deleting it.

import { h } from "../../lib/dom.js";
import { formDialog, numberIn, numberInput, row } from "../../lib/forms.js";
import { go, link } from "../../lib/links.js";
import { button, field, form, section, submitButton, toast } from "../../lib/widgets.js";

/** @import { StudyContext } from "../../routes.js" */

/** @param {StudyContext} context */
export async function settingsPane(context) {
  const { api, session, study } = context;
  const name = h("input", { required: true, value: study.name });
  const speed = numberInput(study.max_speed_kmh || undefined, {
    min: 0,
    placeholder: "By species",
  });
  const submit = async () => {
    const new_name = name.value === study.name ? undefined : name.value;
    const request = { study: study.name, new_name, max_speed_kmh: numberIn(speed) ?? 0 };
    const reply = await api.post("/v1/studies:update", request);
    toast("Saved.");
    go(link("sharing", { study: reply.study?.name, tab: "settings" }));
  };
  return h(
    "div",
    { class: "stack loose medium" },
    form(
      submit,
      session.has("ROLE_OWNER") &&
        field("Name", name, "Links that hold the old name will stop working."),
      field("Speed limit, km/h", speed, "Faster steps are set aside as impossible jumps."),
      row(submitButton("Save")),
    ),
    section(
      "Delete the study",
      h("p", { class: "muted" }, "Its fixes, models, alerts and stories go for good."),
      row(button("Delete the study", () => askToDelete(context), { class: "danger" })),
    ),
  );
}

/** @param {StudyContext} context */
function askToDelete({ api, study }) {
  const oninput = () =>
    name.setCustomValidity(name.value === study.name ? "" : "That is not the study's name.");
  /** @type {HTMLInputElement} */
  const name = h("input", { required: true, autocomplete: "off", oninput });
  const submit = async () => {
    await api.post("/v1/studies:delete", { study: study.name });
    go(link(""));
  };
  formDialog(
    { title: `Delete “${study.name}”?`, verb: "Delete for good", submit },
    field("Type its name to confirm", name),
  );
}
