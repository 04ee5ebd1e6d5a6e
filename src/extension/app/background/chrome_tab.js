// A shared tab in Chrome, whose CDP the browser's debugger API gives.

import { isOn } from "./state.js";

/** @implements {LentTab} */
export class ChromeTab {
  /** @type {Map<string, {sessionId?: string, requestId: string, isWrite: boolean, leaves: boolean}>} The paused requests, by pwg's ids for them. */
  #paused = new Map();
  /** @type {Record<string, unknown>} The parameters of `Fetch.enable`. */
  #interception = {};
  #frame = "";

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
    const result = await this.#call(method, { ...params, requestId: paused.requestId }, paused.sessionId);
    if (paused.leaves && method === "Fetch.continueRequest") this.events.end();
    return result;
  }

  /** @type {LentTab["detach"]} */
  async detach() {
    chrome.debugger.onEvent.removeListener(this.#onEvent);
    chrome.debugger.onDetach.removeListener(this.#onDetach);
    // Detaching would let these through unjudged.
    for (const { requestId, sessionId, isWrite } of this.#paused.values()) {
      if (isWrite) this.#call("Fetch.failRequest", { requestId, errorReason: "Aborted" }, sessionId).catch(() => {});
    }
    const released = this.#call("Runtime.evaluate", { expression: "globalThis.__pwgHoldSockets?.(false)" }).catch(() => {});
    await Promise.race([released, new Promise((resolve) => setTimeout(resolve, 200))]);
    await chrome.debugger.detach({ tabId: this.tabId }).catch(() => {}); // The browser may have done it.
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
    if (method === "Page.frameNavigated" && params.frame.id === this.#frame && !isOn(params.frame.unreachableUrl ?? params.frame.url)) return this.events.end();
    if (method === "Target.attachedToTarget") this.#call("Fetch.enable", this.#interception, params.sessionId).catch(() => {}); // A worker's requests pass through its page.
    if (method.startsWith("Fetch.")) {
      const { requestId, request, frameId, resourceType } = params;
      const leaves = resourceType === "Document" && frameId === this.#frame && !isOn(request.url);
      params = { ...params, requestId: `${tabId} ${sessionId} ${requestId}` };
      this.#paused.set(params.requestId, { sessionId, requestId, leaves, isWrite: request.method !== "GET" });
    }
    this.events.emit(method, params, sessionId);
  };

  /** @type {(source: chrome.debugger.Debuggee) => void} */
  #onDetach = ({ tabId }) => {
    if (tabId === this.tabId) this.events.end();
  };
}
