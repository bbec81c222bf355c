// Who is using the page. This only chooses what to offer: the gateway decides what is allowed.

import { Api, ApiError } from "./api.js";

const TOKEN_KEY = "misa-token";
const UNKNOWN_TOKEN = "This token is wrong, or was revoked. Ask the study's owner for a new one.";

/** @type {V1.Role[]} */
const RISING_ROLES = ["ROLE_CONTRIBUTOR", "ROLE_VIEWER", "ROLE_EDITOR", "ROLE_OWNER"];

/** @type {V1.GetCallerResponse} */
const NOBODY = { kind: "KIND_ANONYMOUS", grants: [], token_id: "", token_name: "" };

export class Session {
  /**
   * @param {Api} api
   * @param {V1.GetCallerResponse} caller
   */
  constructor(api, caller) {
    this.api = api;
    this.caller = caller;
  }

  /**
   * Resumes with the stored token, and forgets one that has been revoked.
   * @returns {Promise<Session>}
   */
  static async resume() {
    const token = sessionStorage.getItem(TOKEN_KEY) ?? localStorage.getItem(TOKEN_KEY) ?? undefined;
    try {
      return await Session.#open(token);
    } catch (error) {
      if (!(error instanceof ApiError) || error.code !== 401) throw error;
      // A server that has no public still takes tokens, so its form for signing in must show.
      if (!token) return new Session(new Api(), NOBODY);
      Session.signOut();
      return Session.resume();
    }
  }

  /**
   * Stores a token, if the gateway knows it.
   * @param {string} token
   * @param {boolean} remember
   */
  static async signIn(token, remember) {
    await Session.#open(token).catch((error) => {
      // The server's own advice is for programs.
      if (error.code === 401) error.message = UNKNOWN_TOKEN;
      throw error;
    });
    Session.signOut();
    (remember ? localStorage : sessionStorage).setItem(TOKEN_KEY, token);
  }

  static signOut() {
    sessionStorage.removeItem(TOKEN_KEY);
    localStorage.removeItem(TOKEN_KEY);
  }

  /** @param {string | undefined} token */
  static async #open(token) {
    const api = new Api({ token });
    return new Session(api, await api.get("/v1/caller", {}));
  }

  get anonymous() {
    return this.caller.kind === "KIND_ANONYMOUS";
  }

  get hasToken() {
    return TOKEN_KEY in sessionStorage || TOKEN_KEY in localStorage;
  }

  /**
   * Whether the caller has at least this role in a study or, if none is named, in all.
   * @param {V1.Role} role
   * @param {string} [study]
   */
  has(role, study) {
    return this.caller.grants.some(
      (grant) =>
        (grant.all_studies || grant.study === study) &&
        RISING_ROLES.indexOf(grant.role) >= RISING_ROLES.indexOf(role),
    );
  }
}
