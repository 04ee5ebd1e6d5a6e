// The current view and its parameters, kept in the URL's fragment as `#/view?host=…` so that every
// state of the app has a link.

/** @typedef {Record<string, string | number | null | undefined>} Params */

export const DEFAULT_PROFILE = "default";

export function here() {
  const [, view = "", query = ""] = /^#\/?(\w*)(?:\?(.*))?$/s.exec(location.hash) ?? [];
  return { view, params: new URLSearchParams(query) };
}

/** The profile that the URL names, or null for the default one. */
export function currentProfile() {
  const named = here().params.get("profile");
  return named && named !== DEFAULT_PROFILE ? named : null;
}

/**
 * A link to a view, in the current profile unless `params` has a `profile`.
 * @param {string} view
 * @param {Params} params Empty values and the default profile are omitted.
 */
export function linkTo(view, params) {
  const profile = "profile" in params ? params.profile : currentProfile();
  const all = { ...params, profile: profile === DEFAULT_PROFILE ? null : profile };
  const given = Object.entries(all).filter(([, value]) => value != null && value !== "");
  const query = new URLSearchParams(given.map(([name, value]) => [name, String(value)]));
  return `#/${view}${given.length > 0 ? "?" : ""}${query}`;
}

/**
 * Updates the current view's parameters in the URL, without rendering the view again.
 * @param {Params} changes
 */
export function remember(changes) {
  const { view, params } = here();
  history.replaceState(null, "", linkTo(view, { ...Object.fromEntries(params), ...changes }));
}
