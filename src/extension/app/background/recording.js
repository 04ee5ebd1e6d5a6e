// Passing each tab's events to pwg, in order.
//
// A tab's events since its page came are kept in memory that outlasts this script. A new host gets them
// first, so that it knows where the tab is. Recording an event twice changes nothing.

import { originOf } from "../sites.js";
import { Disconnected, connect, host, request, setProblem } from "./host.js";
import { asPaused, bodyOf, cookiesOf } from "./requests.js";
import { isRecorded, restored, state } from "./state.js";

/**
 * @typedef {{kind: string, seen?: {url: string}, is_left_out?: boolean, paused?: any}} TabEvent
 *
 * @typedef {object} TabLog
 * @property {string} origin
 * @property {TabEvent[]} events
 * @property {string[]} typed What has been typed in the tab. It never leaves the browser.
 * @property {string[]} unsent What was typed since the last write or page.
 * @property {string[]} leftOut The URLs that had something typed.
 * @property {string[]} passwords What pwg must mask.
 */

const MOST_EVENTS = 20;
const MOST_TYPED = 20;

/** A request that runs for longer than this, in ms, is not waited for. */
const LONGEST_REQUEST = 3000;

/** @type {Map<number, number>} For each tab, the connection that has had its events. */
const toldOn = new Map();

/** @type {Map<string, {tabId: number, began: number, body: object}>} The running requests, by id. */
const running = new Map();

let queue = Promise.resolve();

/**
 * @param {string} url
 * @param {TabLog} log
 * @returns {boolean} Whether a URL has something that was typed, as that of a search does.
 */
function holdsTyped(url, { typed, unsent, leftOut }) {
  if (leftOut.includes(url)) return true;
  const { pathname, search, hash } = new URL(url);
  const has = (/** @type {string} */ part, /** @type {string[]} */ texts) => {
    const values = [...new URLSearchParams(part).values()].map((value) => value.replace(/\s+/g, " ").toLowerCase());
    return values.some((value) => texts.some((text) => value.includes(text.toLowerCase())));
  };
  // After a write, a typed name in the path is that of the record which the app has made.
  return has(search, typed) || has(hash.replace(/^[^?]*/, ""), typed) || has(`path=${pathname}${hash}`, unsent);
}

/**
 * @param {TabEvent[]} events
 * @returns {TabEvent[]} Those since the page came, without what requests carried. None if they are too many, since a part would mislead.
 */
function toKeep(events) {
  const url = events.findLast(({ seen }) => seen)?.seen?.url;
  const earlier = events.findLastIndex(({ seen }) => seen && seen.url !== url);
  const own = events.slice(Math.max(0, events.findIndex(({ seen }, at) => seen && at > earlier)));
  const bare = (/** @type {TabEvent} */ { paused, ...event }) =>
    paused ? { ...event, paused: { request: { method: paused.request.method, url: paused.request.url, hasPostData: true } } } : event;
  return own.length > MOST_EVENTS ? [] : own.map(bare);
}

/**
 * @param {number} tabId
 * @param {string} origin The origin that the browser names as the sender.
 * @param {{events: TabEvent[], typed?: string[], passwords?: string[]}} report
 */
async function pass(tabId, origin, { events, typed = [], passwords = [] }) {
  await restored;
  if (!isRecorded(origin)) return;
  const key = `tab ${tabId}`;
  const stored = /** @type {TabLog | undefined} */ ((await chrome.storage.session.get(key))[key]);
  const log = stored?.origin === origin ? stored : { origin, events: [], typed: [], unsent: [], leftOut: [], passwords: [] };
  const latest = (/** @type {string[]} */ texts) => [...new Set(texts)].slice(-MOST_TYPED);
  Object.assign(log, { typed: latest([...log.typed, ...typed]), unsent: latest([...log.unsent, ...typed]), passwords: latest([...log.passwords, ...passwords]) });
  for (const event of events) {
    const isElsewhere = event.seen && event.seen.url !== log.events.findLast(({ seen }) => seen)?.seen?.url;
    if (event.seen && holdsTyped(event.seen.url, isElsewhere ? log : { ...log, unsent: [] })) {
      log.leftOut = latest([...log.leftOut, event.seen.url]);
      Object.assign(event, { seen: { url: origin }, is_left_out: true });
    } else if (isElsewhere) log.unsent = [];
  }
  const all = [...log.events, ...events];
  // If that memory is full, only a restart would lose a step.
  const store = () => chrome.storage.session.set({ [key]: { ...log, events: toKeep(all) } }).catch(() => chrome.storage.session.remove(key));
  await store();
  if (events.length === 0) return;
  const cookies = await chrome.tabs.get(tabId).then((tab) => cookiesOf({ ...tab, url: `${origin}/` }), () => []);
  const send = async () => {
    connect();
    const connection = host.connections;
    const about = { tab: tabId, origin, profile: state.sites[origin], by_agent: state.held.has(tabId) };
    const wrote = await request({ op: "record", ...about, passwords: log.passwords, cookies, events: toldOn.get(tabId) === connection ? events : all });
    toldOn.set(tabId, connection);
    setProblem("");
    if (!wrote || !events.some(({ paused }) => paused)) return;
    log.unsent = [];
    await store();
  };
  await send().catch((error) => (error instanceof Disconnected ? send() : Promise.reject(error)));
}

/**
 * Queues what a tab reports.
 * @param {Parameters<typeof pass>} report
 */
export function record(...report) {
  queue = queue.then(() => pass(...report)).catch((error) => setProblem(error.message));
}

/**
 * @param {number} tabId
 * @returns {boolean} Whether its page waits for data.
 */
export function isBusy(tabId) {
  return [...running.values()].some((one) => one.tabId === tabId && Date.now() - one.began < LONGEST_REQUEST);
}

/** @param {number} tabId */
export function forgetTab(tabId) {
  chrome.storage.session.remove(`tab ${tabId}`);
  if (toldOn.delete(tabId)) request({ op: "tab_closed", tab: tabId }).catch(() => {}); // A new host does not know the tab.
}

/** Watches pages and data requests. The browser reports only those of the sites that the user has permitted. */
export function watchRequests() {
  /** @type {chrome.webRequest.RequestFilter} */
  const filter = { urls: ["*://*/*"], types: ["main_frame", "xmlhttprequest"] };
  chrome.webRequest.onBeforeRequest.addListener((details) => void running.set(details.requestId, { tabId: details.tabId, began: Date.now(), body: bodyOf(details) }), filter, ["requestBody"]);
  const noteRequest = (/** @type {chrome.webRequest.OnSendHeadersDetails} */ details) => {
    const origin = originOf(details.url);
    const sender = originOf(details.initiator ?? Reflect.get(details, "originUrl"));
    // The page came from the address bar, a bookmark, a session or another site, and so from no press.
    if (details.type === "main_frame" && details.tabId >= 0 && sender !== origin) record(details.tabId, origin, { events: [{ kind: "interrupted" }] });
    if (details.method === "GET" || details.tabId < 0 || sender !== origin) return;
    const sent = { kind: "sent", paused: asPaused(details, running.get(details.requestId)?.body) };
    record(details.tabId, origin, { events: [sent] });
  };
  chrome.webRequest.onSendHeaders.addListener(noteRequest, filter, ["requestHeaders"]);
  for (const ended of [chrome.webRequest.onCompleted, chrome.webRequest.onErrorOccurred]) {
    ended.addListener((/** @type {{requestId: string}} */ { requestId }) => void running.delete(requestId), filter);
  }
}
