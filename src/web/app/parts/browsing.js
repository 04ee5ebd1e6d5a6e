// Says why a view may not open a signed-in browser.

/** @import { Setting } from "../types" */
import { h } from "./dom.js";
import { notice, prose } from "./messages.js";
import { tokenForm } from "./token.js";

/**
 * What stands in place of the controls that open a browser, or null if they may be used.
 * @param {string} what The work, as in "Probing".
 * @param {boolean} mayBrowse Whether the server opens such browsers.
 * @param {Setting} setting
 */
export function browserBarrier(what, mayBrowse, setting) {
  if (!mayBrowse) {
    const next = "Its operator can start it again without `--disable-show`.";
    return notice("info", prose(`${what} opens a browser, which this server may not do. ${next}`));
  }
  if (setting.has_token) return null;
  const why = `${what} opens a browser that is signed in, so it needs the server's token.`;
  return h("div", "stack token-barrier", h("p", "muted", why), tokenForm());
}
