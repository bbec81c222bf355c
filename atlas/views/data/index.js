// What goes into a study, and the models that come of it.

import { heading, page } from "../../lib/layout.js";
import { tabbed } from "../../lib/panes.js";
import { animalsPane } from "./animals.js";
import { documentsPane } from "./documents.js";
import { exportPane } from "./exporter.js";
import { fixesPane } from "./fixes.js";
import { importPane } from "./importer.js";
import { modelsPane } from "./models.js";
import { submissionsPane } from "./submissions.js";

/** @param {import("../../routes.js").StudyContext} context */
export async function render(context) {
  return page(
    heading("Data and models"),
    tabbed(context, {
      import: { title: "Import", role: "ROLE_EDITOR", show: importPane },
      models: { title: "Models", show: modelsPane },
      fixes: { title: "Fixes", role: "ROLE_EDITOR", show: fixesPane },
      animals: { title: "Animals", show: animalsPane },
      submissions: { title: "Submissions", role: "ROLE_EDITOR", show: submissionsPane },
      documents: { title: "Documents", show: documentsPane },
      export: { title: "Export", show: exportPane },
    }),
  );
}
