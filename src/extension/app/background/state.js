// What the background script knows. The browser may stop it at any time, so all of it is stored.

import { originOf, readSettings } from "../sites.js";

export const state = {
  /** @type {Record<string, string>} The profile of each origin that is turned on. */
  sites: {},
  paused: false,
  /** @type {Set<number>} The tabs that the user has shared. */
  shared: new Set(),
  /** @type {Set<number>} Those that a session holds now. A restart ends the session. */
  held: new Set(),
  /** Why pwg cannot be used, if it cannot. */
  problem: "",
};

/** Resolves once `state` has been read back. */
export const restored = Promise.all([readSettings(), chrome.storage.session.get({ shared: [] })]).then(([settings, { shared }]) => {
  Object.assign(state, settings, { shared: new Set(/** @type {number[]} */ (shared)) });
});

/**
 * @param {string | undefined} url
 * @returns {boolean} Whether its site is turned on.
 */
export function isOn(url) {
  return Object.hasOwn(state.sites, originOf(url));
}

/**
 * @param {string | undefined} url
 * @returns {boolean} Whether its site is recorded now.
 */
export function isRecorded(url) {
  return isOn(url) && !state.paused;
}

/** @param {chrome.tabs.Tab} tab */
export function showBadge({ id: tabId = -1, url }) {
  const badges = /** @type {[boolean, string, string, string][]} */ ([
    [state.held.has(tabId), "BOT", "#7236cf", "An agent holds this tab. Click to take it back."],
    [!isOn(url), "", "#556070", "pwg is off on this site."],
    [state.paused, "II", "#556070", "pwg is paused."],
    [Boolean(state.problem), "!", "#8a5000", `pwg cannot record: ${state.problem}`],
    [true, "REC", "#b8231e", "pwg is recording this site."],
  ]);
  const [, text, color, title] = badges.find(([applies]) => applies) ?? badges[1];
  const set = [chrome.action.setBadgeText({ tabId, text }), chrome.action.setBadgeBackgroundColor({ tabId, color }), chrome.action.setTitle({ tabId, title })];
  return Promise.allSettled(set); // The tab may have closed.
}

/** Stores the state, and shows it in every tab and panel. */
export async function publish() {
  const { sites, paused, problem } = state;
  await chrome.storage.local.set({ sites, paused });
  await chrome.storage.session.set({ shared: [...state.shared], held: [...state.held], problem });
  for (const tab of await chrome.tabs.query({})) {
    const { id = -1, url } = tab;
    showBadge(tab);
    // Most tabs have no content script.
    chrome.tabs.sendMessage(id, { entry: "setRecording", argument: isRecorded(url) }).catch(() => {});
  }
}
