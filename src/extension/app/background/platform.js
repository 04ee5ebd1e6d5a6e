// What only Chrome has. In Firefox's copy, `platform.firefox.js` takes the place of this file.

import { isGuarded } from "./blocking.js";
import { isOn, state } from "./state.js";

/** @param {number} windowId */
export function openPanel(windowId) {
  if (chrome.sidePanel) chrome.sidePanel.open({ windowId });
  else chrome.windows.create({ url: `/panel/index.html?window=${windowId}`, type: "popup", width: 380 });
}

/** Lets go of the tabs that were held when this script was stopped. Nothing would answer their paused requests. */
export async function dropEarlierLoan() {
  await Promise.allSettled([...state.shared].map((tabId) => chrome.debugger.detach({ tabId })));
}

/**
 * A permission for one host does not let the cookie API read the cookies of the domain above it.
 * @param {number} tabId
 * @returns {Promise<object[]>} The cookies that the tab's page is sent with.
 */
export async function moreCookies(tabId) {
  const attaches = !state.held.has(tabId);
  if (attaches) await chrome.debugger.attach({ tabId }, "1.3");
  try {
    return Reflect.get(Object(await chrome.debugger.sendCommand({ tabId }, "Network.getCookies")), "cookies");
  } finally {
    if (attaches) await chrome.debugger.detach({ tabId });
  }
}

/**
 * A shared tab, whose CDP the debugger API gives.
 * @implements {LentTab}
 */
export class SharedTab {
  /** @type {Map<string, {sessionId?: string, requestId: string, leavesFor?: string}>} The paused requests, by pwg's ids for them. */
  #paused = new Map();
  /** @type {Record<string, unknown>} The parameters of `Fetch.enable`. */
  #interception = {};
  #frame = "";
  /** Whether it is being taken from pwg, and then whether that interrupts a guarded action. */
  #ending = { hasBegun: false, isGuarded: false };

  /**
   * @param {number} tabId
   * @param {TabEvents} events
   */
  constructor(tabId, events) {
    this.tabId = tabId;
    this.events = events;
  }

  /** @type {LentTab["attach"]} */
  async attach(interception) {
    await chrome.debugger.attach({ tabId: this.tabId }, "1.3");
    chrome.debugger.onEvent.addListener(this.#onEvent);
    chrome.debugger.onDetach.addListener(this.#onDetach);
    this.#interception = interception;
    this.#frame = (await this.#call("Page.getFrameTree")).frameTree.frame.id;
    return this.#frame;
  }

  /** @type {LentTab["intercept"]} */
  intercept() {
    return this.#call("Fetch.enable", this.#interception);
  }

  /** @type {LentTab["send"]} */
  async send(method, params, child) {
    const paused = this.#paused.get(params.requestId);
    if (!method.startsWith("Fetch.") || !paused) return this.#call(method, params, child);
    if (/^Fetch\.(continue|fail|fulfill)/.test(method)) this.#paused.delete(params.requestId);
    const leaves = paused.leavesFor && method === "Fetch.continueRequest";
    // Leaving would end the guard while the page still runs. pwg is told as of a blocked window.
    if (leaves && isGuarded(this.tabId)) {
      this.events.emit("Page.windowOpen", { url: paused.leavesFor });
      return this.#abort(paused);
    }
    const result = await this.#call(method, { ...params, requestId: paused.requestId }, paused.sessionId);
    if (leaves) this.events.end();
    return result;
  }

  /** @type {LentTab["detach"]} */
  async detach() {
    chrome.debugger.onDetach.removeListener(this.#onDetach);
    this.#ending = { hasBegun: true, isGuarded: isGuarded(this.tabId) };
    // Detaching would let these through unjudged.
    if (this.#ending.isGuarded) for (const paused of this.#paused.values()) this.#abort(paused);
    const released = this.#call("Runtime.evaluate", { expression: "globalThis.__pwgHoldSockets?.(false)" }).catch(() => {});
    await Promise.race([released, new Promise((resolve) => setTimeout(resolve, 200))]);
    await chrome.debugger.detach({ tabId: this.tabId }).catch(() => {}); // The browser may have done it.
    chrome.debugger.onEvent.removeListener(this.#onEvent);
  }

  /** @param {{requestId: string, sessionId?: string}} paused */
  #abort({ requestId, sessionId }) {
    return this.#call("Fetch.failRequest", { requestId, errorReason: "Aborted" }, sessionId).catch(() => ({})); // The page may have dropped it.
  }

  /**
   * @param {string} method
   * @param {Record<string, unknown>} [params]
   * @param {string} [sessionId] The session of one of the tab's frames or workers.
   * @returns {Promise<any>}
   */
  async #call(method, params, sessionId) {
    try {
      return await chrome.debugger.sendCommand({ tabId: this.tabId, sessionId }, method, params);
    } catch (error) {
      // The browser gives CDP's error as JSON.
      const { message } = /** @type {Error} */ (error);
      throw message.startsWith("{") ? new Error(JSON.parse(message).message) : error;
    }
  }

  /** @type {(source: chrome.debugger.DebuggerSession, method: string, params?: any) => void} */
  #onEvent = ({ tabId, sessionId }, method, params) => {
    if (tabId !== this.tabId) return;
    if (this.#ending.isGuarded && method === "Fetch.requestPaused") this.#abort({ requestId: params.requestId, sessionId });
    if (this.#ending.hasBegun) return;
    if (method === "Page.frameNavigated" && params.frame.id === this.#frame && !isOn(params.frame.unreachableUrl ?? params.frame.url)) return this.events.end();
    if (method === "Target.attachedToTarget") this.#call("Fetch.enable", this.#interception, params.sessionId).catch(() => {}); // A worker's requests pass through its page.
    if (method.startsWith("Fetch.")) {
      const { requestId, request, frameId, resourceType } = params;
      const leaves = resourceType === "Document" && frameId === this.#frame && !isOn(request.url);
      params = { ...params, requestId: `${tabId} ${sessionId} ${requestId}` };
      this.#paused.set(params.requestId, { sessionId, requestId, leavesFor: leaves ? request.url : undefined });
    }
    this.events.emit(method, params, sessionId);
  };

  /** @type {(source: chrome.debugger.Debuggee) => void} */
  #onDetach = ({ tabId }) => {
    if (tabId === this.tabId) this.events.end();
  };
}
