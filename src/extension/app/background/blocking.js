// Blocking, during a guarded action, the requests that pwg's guard cannot see.

import { IS_FIREFOX, originOf } from "../sites.js";

/** @type {Map<number, string>} The origin of each tab in which a guarded action runs. */
const guarded = new Map();

let updated = Promise.resolve();

/** @type {Promise<unknown>} The rules stay until the blocked tabs have gone. */
let closing = Promise.resolve();

/**
 * @param {number} tabId
 * @returns {boolean}
 */
export function isGuarded(tabId) {
  return guarded.has(tabId);
}

/**
 * @param {number} tabId
 * @param {string} origin
 * @param {number[]} openTabs
 * @returns {object[]} The rules for one tab, without their ids.
 */
function rulesFor(tabId, origin, openTabs) {
  const initiatorDomains = [new URL(origin).hostname];
  const writes = { excludedRequestMethods: ["get", "head", "options"], excludedResourceTypes: ["font"] };
  const block = (/** @type {object} */ condition) => ({ action: { type: "block" }, condition });
  const newTabs = block({ initiatorDomains, resourceTypes: ["main_frame"], excludedTabIds: openTabs });
  const workers = block({ initiatorDomains, tabIds: [chrome.tabs.TAB_ID_NONE], ...writes });
  // A form may be sent to a named window that is open already.
  const otherTabs = block({ initiatorDomains, resourceTypes: ["main_frame"], excludedRequestMethods: ["get"], excludedTabIds: [...guarded.keys()] });
  if (!IS_FIREFOX) return [newTabs, otherTabs, workers];
  // Firefox shows the extension only the site's requests to itself.
  const own = { priority: 2, action: { type: "allow" }, condition: { initiatorDomains, tabIds: [tabId], urlFilter: `|${origin}/`, ...writes } };
  return [newTabs, otherTabs, workers, block({ tabIds: [tabId], ...writes }), own];
}

/** @returns {Promise<void>} Resolves once the browser has the rules of the guarded tabs, and no others. */
export function updateRules() {
  const update = async () => {
    const openTabs = (await chrome.tabs.query({})).flatMap(({ id }) => id ?? []);
    const rules = [...guarded].flatMap(([tabId, origin]) => rulesFor(tabId, origin, openTabs));
    const addRules = /** @type {chrome.declarativeNetRequest.Rule[]} */ (rules.map((rule, at) => ({ ...rule, id: at + 1 })));
    const removeRuleIds = (await chrome.declarativeNetRequest.getSessionRules()).map(({ id }) => id);
    await chrome.declarativeNetRequest.updateSessionRules({ addRules, removeRuleIds });
  };
  return (updated = updated.then(update, update));
}

/**
 * Begins or ends a guarded action in a tab.
 * @param {number} tabId
 * @param {boolean} isOn
 */
export async function setGuarded(tabId, isOn) {
  const origin = isOn ? originOf((await chrome.tabs.get(tabId)).url) || guarded.get(tabId) || "" : undefined;
  if (origin === guarded.get(tabId)) return updated;
  if (origin === undefined) {
    await closing;
    guarded.delete(tabId);
  } else guarded.set(tabId, origin);
  await updateRules();
}

/**
 * Closes a tab that a guarded action has opened, whose page is blocked.
 * @param {chrome.tabs.Tab} tab
 */
export function closeIfBlocked({ id, openerTabId = -1, pendingUrl }) {
  if (id !== undefined && isGuarded(openerTabId) && !pendingUrl?.startsWith("chrome:")) closing = Promise.allSettled([closing, chrome.tabs.remove(id)]);
}
