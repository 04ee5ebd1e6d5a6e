// The background script. It adds its listeners at once, so that the browser starts it for their events.

import { originOf, patternOf } from "../sites.js";
import { closeIfBlocked, updateRules } from "./blocking.js";
import { COMMANDS, registerScript, turnOff } from "./commands.js";
import { connect, host } from "./host.js";
import { emit, endLoan, serveClient, takeBack } from "./lending.js";
import { dropEarlierLoan, openPanel } from "./platform.js";
import { forgetTab, isBusy, record, watchRequests } from "./recording.js";
import { isOn, isRecorded, publish, restored, showBadge, state } from "./state.js";

/**
 * Takes a message from a content script. Its tab and origin are those that the browser names.
 * @param {any} message
 * @param {chrome.runtime.MessageSender} sender
 * @returns {Promise<unknown>}
 */
async function answerPage(message, { tab, frameId, url, origin = originOf(url) }) {
  if (tab?.id === undefined || tab.incognito || frameId !== 0) return false;
  // This must not wait, or a request could overtake the press that caused it.
  if (message.type === "events") return record(tab.id, origin, message);
  await restored;
  if (message.type === "press") return emit(tab.id, "Runtime.bindingCalled", { payload: message.press });
  return message.type === "isBusy" ? isBusy(tab.id) : isRecorded(origin);
}

/**
 * @param {{command: string}} message
 * @returns {Promise<{result?: unknown, error?: string}>}
 */
async function answerPanel(message) {
  await restored;
  connect();
  return COMMANDS[message.command](message).then(
    (result) => ({ result }),
    (error) => ({ error: error.message }),
  );
}

chrome.runtime.onMessage.addListener((message, sender, respond) => {
  const isPanel = sender.url?.startsWith(chrome.runtime.getURL("panel/"));
  (isPanel ? answerPanel(message) : answerPage(message, sender)).then(respond);
  return true;
});

chrome.action.onClicked.addListener(({ id = -1, windowId }) => {
  if (state.held.has(id)) return void takeBack(id);
  // The browser allows this only while it handles the click.
  openPanel(windowId);
  // The click has let an open panel read this tab's URL.
  chrome.storage.session.set({ clicked: Date.now() });
});

chrome.tabs.onUpdated.addListener(async (tabId, _change, tab) => {
  await restored;
  // Firefox names no URL for a moment between any two pages.
  if (!isOn(tab.url) && (tab.url || tab.status === "complete")) await takeBack(tabId);
  if (tab.url) showBadge(tab);
});

chrome.tabs.onCreated.addListener(closeIfBlocked);

chrome.tabs.onRemoved.addListener(async (tabId) => {
  await restored;
  forgetTab(tabId);
  await takeBack(tabId);
});

chrome.permissions.onRemoved.addListener(async () => {
  await restored;
  for (const origin of Object.keys(state.sites)) {
    if (!(await chrome.permissions.contains({ origins: [patternOf(origin)] }))) await turnOff({ origin });
  }
});

// An update drops the registered script.
chrome.runtime.onInstalled.addListener(() => restored.then(registerScript));
// The listener alone has the browser start this script, which then connects.
chrome.runtime.onStartup.addListener(() => {});

watchRequests();
Object.assign(host, { onClient: serveClient, onDisconnect: endLoan });

restored.then(async () => {
  await dropEarlierLoan();
  await updateRules();
  await publish();
  if (Object.keys(state.sites).length > 0) connect();
});
