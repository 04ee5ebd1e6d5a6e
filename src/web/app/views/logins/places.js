// The routes and links of a site's logins. Each names its own profile, whatever the page's is.

/** @import { Target } from "./types" */
import { linkTo } from "../../place.js";

/**
 * @param {string} path What follows `/app/logins/`.
 * @param {string} profile
 * @param {Record<string, string>} [params]
 */
export function loginRoute(path, profile, params = {}) {
  return `/app/logins/${path}?${new URLSearchParams({ profile, ...params })}`;
}

/**
 * A link to a view that takes a site's start address.
 * @param {string} view
 * @param {string} param The name under which the view takes the address.
 * @param {Omit<Target, "host">} target
 */
export function linkWithStart(view, param, { start, profile }) {
  return linkTo(view, { [param]: start, profile });
}
