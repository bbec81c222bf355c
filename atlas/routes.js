// Every view of the page. A view's module exports `render`, which returns its content.

/**
 * @typedef {object} Context What a view is given.
 * @property {import("./lib/api.js").Api} api Its calls end when the user leaves the view.
 * @property {AbortSignal} signal Aborts when the user leaves the view.
 * @property {import("./lib/session.js").Session} session
 * @property {Record<string, string | undefined>} parameters Those of the address.
 */
/** @typedef {Context & {study: V1.Study}} StudyContext */

/**
 * @template Given
 * @typedef {() => Promise<{render(context: Given): Promise<Node>}>} Loader
 */

/**
 * The views that need no study.
 * @type {Record<string, {title: string, load: Loader<Context>}>}
 */
export const VIEWS = {
  "": { title: "Studies", load: () => import("./views/studies.js") },
  atlas: { title: "Public atlas", load: () => import("./views/cards/gallery.js") },
  card: { title: "Story", load: () => import("./views/cards/single.js") },
  new: { title: "New study", load: () => import("./views/new_study.js") },
  submit: { title: "Report a sighting", load: () => import("./views/submit.js") },
  "sign-in": { title: "Sign in", load: () => import("./views/sign_in.js") },
};

/**
 * The views of the study that the parameter `study` names. Each is a tab for those who have its
 * `role`, unless it lies `under` another.
 * @type {Record<string, {title: string, role?: V1.Role, under?: string, load: Loader<StudyContext>}>}
 */
export const STUDY_VIEWS = {
  study: { title: "Study", load: () => import("./views/study/index.js") },
  animal: { title: "Animal", under: "study", load: () => import("./views/animal/index.js") },
  habitat: {
    title: "Habitat",
    role: "ROLE_VIEWER",
    load: () => import("./views/habitat/index.js"),
  },
  alerts: { title: "Alerts", role: "ROLE_VIEWER", load: () => import("./views/alerts/index.js") },
  data: {
    title: "Data and models",
    role: "ROLE_VIEWER",
    load: () => import("./views/data/index.js"),
  },
  sharing: { title: "Sharing", role: "ROLE_OWNER", load: () => import("./views/sharing/index.js") },
};
