// What the panel can ask for. No page and no content script reaches these.

import { callPage, originOf, patternOf } from "../sites.js";
import { request } from "./host.js";
import { share, takeBack } from "./lending.js";
import { moreCookies } from "./platform.js";
import { forgetTab } from "./recording.js";
import { cookiesOf } from "./requests.js";
import { isOn, publish, state } from "./state.js";

const SCRIPT = "content.js";

/** Has the content script run on the sites that are turned on, also in the tabs that are open. */
export async function registerScript() {
  await chrome.scripting.unregisterContentScripts();
  const matches = [...new Set(Object.keys(state.sites).map(patternOf))];
  if (matches.length === 0) return;
  await chrome.scripting.registerContentScripts([{ id: SCRIPT, js: [SCRIPT], matches, runAt: "document_idle" }]);
  for (const { id: tabId, url } of await chrome.tabs.query({})) {
    // A tab may be loading, or show an error page.
    if (tabId !== undefined && isOn(url)) chrome.scripting.executeScript({ target: { tabId }, files: [`/${SCRIPT}`] }).catch(() => {});
  }
}

/** @param {{origin: string}} site */
export async function turnOff({ origin }) {
  for (const { id = -1, url } of await chrome.tabs.query({})) {
    if (originOf(url) !== origin) continue;
    await takeBack(id);
    forgetTab(id);
  }
  delete state.sites[origin];
  await publish();
  await registerScript();
  const pattern = patternOf(origin);
  if (!Object.keys(state.sites).map(patternOf).includes(pattern)) await chrome.permissions.remove({ origins: [pattern] });
}

/**
 * @param {number} tabId
 * @returns {Promise<{tab: chrome.tabs.Tab, url: string, profile: string}>} A tab whose site is turned on.
 */
async function siteOf(tabId) {
  const tab = await chrome.tabs.get(tabId);
  if (!tab.url || !isOn(tab.url)) throw new Error("Turn pwg on for this site first.");
  return { tab, url: tab.url, profile: state.sites[originOf(tab.url)] };
}

const look = (/** @type {number} */ tabId) => callPage(tabId, "observe", { rows: 0, scroll: false });

/** @type {Record<string, (argument: any) => Promise<unknown>>} */
export const COMMANDS = {
  profiles: () => request({ op: "profiles" }),
  async turnOn({ origin, profile }) {
    if (!(await chrome.permissions.contains({ origins: [patternOf(origin)] }))) throw new Error("The browser has not permitted this site.");
    state.sites[origin] = profile;
    await registerScript();
    await publish();
  },
  turnOff,
  async pause({ paused }) {
    state.paused = paused;
    if (paused) await Promise.all([...state.shared].map(takeBack));
    await publish();
  },
  share: ({ tabId }) => share(tabId),
  takeBack: ({ tabId }) => takeBack(tabId),
  async ask({ tabId, goal, action }) {
    const { url, profile } = await siteOf(tabId);
    return request({ op: "ask", tab: tabId, url, profile, goal, action });
  },
  async locate({ tabId, step }) {
    await siteOf(tabId);
    return request({ op: "locate", tab: tabId, step, seen: await look(tabId) });
  },
  async saveLogin({ tabId }) {
    const { tab, url, profile } = await siteOf(tabId);
    const cookies = [...(await cookiesOf(tab)), ...(await moreCookies(tabId))];
    return request({ op: "save_login", url, profile, cookies, seen: await look(tabId), page: await callPage(tabId, "readSession") });
  },
};
