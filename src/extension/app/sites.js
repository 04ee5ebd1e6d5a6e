// The sites on which the user has turned the extension on.

/**
 * @typedef {object} Settings
 * @property {Record<string, string>} sites The profile of each origin that is turned on.
 * @property {boolean} paused
 */

export const IS_FIREFOX = location.protocol === "moz-extension:";

/** @returns {Promise<Settings>} */
export async function readSettings() {
  return /** @type {Settings} */ (await chrome.storage.local.get({ sites: {}, paused: false }));
}

/**
 * @param {string | undefined} url
 * @returns {string} The origin of a web URL, and else an empty text.
 */
export function originOf(url) {
  return url && /^https?:/.test(url) ? new URL(url).origin : "";
}

/**
 * @param {string} origin
 * @returns {string} The narrowest permission that covers it. Firefox's patterns cannot name a port.
 */
export function patternOf(origin) {
  const { protocol, hostname, host } = new URL(origin);
  return `${protocol}//${IS_FIREFOX ? hostname : host}/*`;
}

/**
 * Calls an entry point of a tab's content script.
 * @param {number} tabId
 * @param {string} entry
 * @param {unknown} [argument]
 * @returns {Promise<any>}
 */
export async function callPage(tabId, entry, argument) {
  const { json, error } = await chrome.tabs.sendMessage(tabId, { entry, argument }, { frameId: 0 });
  if (error) throw new Error(error);
  return JSON.parse(json);
}
