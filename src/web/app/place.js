// Where the user is, kept in the URL's fragment as `#/view?host=…`, so that every state has a link.

/** @typedef {Record<string, string | number | null | undefined>} Params */

export function here() {
  const [, view = "", query = ""] = /^#\/?(\w*)(?:\?(.*))?$/s.exec(location.hash) ?? [];
  return { view, params: new URLSearchParams(query) };
}

/**
 * @param {string} view
 * @param {Params} params Those that are empty are left out.
 */
export function linkTo(view, params) {
  const given = Object.entries(params).filter(([, value]) => value != null && value !== "");
  const query = new URLSearchParams(given.map(([name, value]) => [name, String(value)]));
  return `#/${view}${given.length > 0 ? "?" : ""}${query}`;
}

/**
 * Notes a change within the view, which is not shown anew.
 * @param {Params} changes
 */
export function remember(changes) {
  const { view, params } = here();
  history.replaceState(null, "", linkTo(view, { ...Object.fromEntries(params), ...changes }));
}
