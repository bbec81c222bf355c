// The page's addresses: `#/VIEW?NAME=VALUE`. All that a view shows follows from its address.

/** @typedef {Record<string, string | number | undefined>} Parameters */

/**
 * @param {string} view
 * @param {Parameters} [parameters] Empty ones are left out.
 */
export function link(view, parameters = {}) {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(parameters)) {
    if (value !== undefined && value !== "") query.set(name, String(value));
  }
  return query.size > 0 ? `#/${view}?${query}` : `#/${view}`;
}

export function currentAddress() {
  const [, view = "", query] = /^#\/([^?]*)\??(.*)$/.exec(location.hash) ?? [];
  return { view, parameters: Object.fromEntries(new URLSearchParams(query)) };
}

/**
 * Notes a view's state in the address, without showing it anew.
 * @param {Parameters} changes
 */
export function remember(changes) {
  const { view, parameters } = currentAddress();
  history.replaceState(null, "", link(view, { ...parameters, ...changes }));
}

/**
 * Shows the view at an address afresh, by default the current one.
 * @param {string} [address]
 */
export function go(address = location.hash) {
  if (address === location.hash) dispatchEvent(new HashChangeEvent("hashchange"));
  else location.hash = address;
}
