// Lending the shared tabs to one session. To pwg this file is a browser that speaks CDP, and has only those tabs.

import { originOf } from "../sites.js";
import { VERSION } from "../version.js";
import { setGuarded } from "./blocking.js";
import { tellClient } from "./host.js";
import { SharedTab } from "./platform.js";
import { record } from "./recording.js";
import { isOn, publish, state } from "./state.js";

const BROWSER = navigator.userAgent.match(/(Firefox|Chrome)\/\d+/)?.[0] ?? "Chrome";

/** @type {{client: number, interception: Record<string, unknown>} | undefined} The session that has the tabs. */
let borrower;

/** @type {Map<number, {tab: LentTab, sessionId: string, targetId: string}>} The held tabs, by their ids. */
const lent = new Map();

/** @type {Map<string, number>} The tab of each CDP session, also of its frames and workers. */
const tabOfSession = new Map();

/**
 * Sends a CDP event of a held tab to its session.
 * @param {number} tabId
 * @param {string} method
 * @param {any} params
 * @param {string} [child] The session of the frame or worker that it is from.
 */
export function emit(tabId, method, params, child) {
  const held = lent.get(tabId);
  if (!held || !borrower) return;
  if (method === "Target.attachedToTarget") tabOfSession.set(params.sessionId, tabId);
  tellClient(borrower.client, { method, params, sessionId: child ?? held.sessionId });
}

/** @param {number} tabId */
async function lend(tabId) {
  const own = borrower;
  if (!own || state.held.has(tabId)) return;
  state.held.add(tabId);
  /** @type {TabEvents} */
  const events = { emit: (...event) => emit(tabId, ...event), end: () => void takeBack(tabId) };
  const tab = new SharedTab(tabId, events);
  try {
    const [targetId, { url }] = [await tab.attach(own.interception), await chrome.tabs.get(tabId)];
    if (borrower !== own || !state.shared.has(tabId) || !isOn(url)) throw new Error("the tab is no longer shared");
    const sessionId = crypto.randomUUID();
    lent.set(tabId, { tab, sessionId, targetId });
    tabOfSession.set(sessionId, tabId);
    // pwg must know the tab before its first request, and must not act before requests are paused.
    const intercepting = tab.intercept();
    tellClient(own.client, { method: "Target.attachedToTarget", params: { sessionId, targetInfo: { type: "page", targetId, url } } });
    await intercepting;
  } catch (error) {
    if (lent.has(tabId)) await release(tabId);
    else await tab.detach();
    state.held.delete(tabId);
    throw error;
  } finally {
    await publish();
  }
}

/**
 * Ends a session's hold on a tab, which stays shared.
 * @param {number} tabId
 */
async function release(tabId) {
  const held = lent.get(tabId);
  if (!held) return;
  lent.delete(tabId);
  for (const [session, owner] of tabOfSession) if (owner === tabId) tabOfSession.delete(session);
  if (borrower) tellClient(borrower.client, { method: "Target.detachedFromTarget", params: { sessionId: held.sessionId } });
  await held.tab.detach();
  await setGuarded(tabId, false);
  state.held.delete(tabId);
}

/** @param {number} tabId */
export async function share(tabId) {
  if (state.paused || !isOn((await chrome.tabs.get(tabId)).url)) throw new Error("Turn pwg on for this site first.");
  state.shared.add(tabId);
  await publish();
  await lend(tabId);
}

/** @param {number} tabId */
export async function takeBack(tabId) {
  if (!state.shared.delete(tabId)) return;
  await release(tabId);
  await publish();
}

/** Ends the session's hold on all tabs. */
export async function endLoan() {
  borrower = undefined;
  await Promise.all([...lent.keys()].map(release));
  await publish();
}

/**
 * @param {number} client
 * @param {string} method
 * @param {any} params
 * @returns {Promise<unknown>} The result of a command to the browser as a whole.
 */
async function answerAsBrowser(client, method, params) {
  const { sites, paused, shared, problem } = state;
  if (method === "Extension.status") {
    return { browser: BROWSER, version: VERSION, problem: problem || undefined, sites: Object.keys(sites), paused, tabs: shared.size, is_lent: Boolean(borrower) };
  }
  if (method === "Extension.reload") return void setTimeout(() => chrome.runtime.reload(), 100);
  if (method === "Fetch.enable" && !borrower) return void (borrower = { client, interception: params });
  if (borrower?.client !== client) throw new Error("another session has the shared tabs");
  // The id of a paused request begins with that of its tab.
  if (method.startsWith("Fetch.")) {
    const tabId = parseInt(params.requestId);
    // A blocked click has neither written nor led anywhere.
    if (method === "Fetch.failRequest") chrome.tabs.get(tabId).then(({ url }) => record(tabId, originOf(url), { events: [{ kind: "interrupted" }] }), () => {});
    return lent.get(tabId)?.tab.send(method, params);
  }
  switch (method) {
    case "Browser.getVersion":
      return { product: BROWSER };
    case "Target.setAutoAttach":
      return void (await Promise.all([...shared].map(lend)));
    case "Target.closeTarget":
      return takeBack([...lent].find(([, { targetId }]) => targetId === params.targetId)?.[0] ?? -1);
    case "Storage.getCookies": {
      const answers = await Promise.all([...lent.values()].map(({ tab }) => tab.send("Network.getCookies", {})));
      return { cookies: answers.flatMap(({ cookies }) => cookies) };
    }
    default:
      throw new Error("a session may use only the shared tabs, and cannot open tabs or save downloads");
  }
}

/**
 * @param {string} sessionId
 * @param {string} method
 * @param {any} params
 * @returns {Promise<unknown>} The result of a command to a tab, or to one of its frames or workers.
 */
async function answerAsTab(sessionId, method, params) {
  const tabId = tabOfSession.get(sessionId) ?? -1;
  const held = lent.get(tabId);
  if (!held) throw new Error("the tab is no longer shared");
  if (method === "Page.navigate" && !isOn(params.url)) throw new Error(`the extension is not turned on for ${originOf(params.url) || "that page"}`);
  // pwg bypasses service workers for just as long as a guarded action runs.
  if (method === "Network.setBypassServiceWorker") {
    await setGuarded(tabId, params.bypass);
    if (!lent.has(tabId)) await setGuarded(tabId, false); // It was taken back meanwhile.
  }
  return held.tab.send(method, params, sessionId === held.sessionId ? undefined : sessionId);
}

/**
 * Takes a message from a client of the host.
 * @param {number} client
 * @param {{id: number, method: string, params?: object, sessionId?: string}} [cdp] None if the client has left.
 */
export function serveClient(client, cdp) {
  if (!cdp) return void (borrower?.client === client && endLoan());
  const { id, method, params = {}, sessionId } = cdp;
  const answered = sessionId && borrower?.client === client ? answerAsTab(sessionId, method, params) : answerAsBrowser(client, method, params);
  answered.then(
    (result) => tellClient(client, { id, result: result ?? {} }),
    ({ message }) => tellClient(client, { id, error: { message } }),
  );
}
