// A shared tab in Firefox, which has no debugger API. The CDP that looking, input and the guard need is
// made from the content script and `webRequest`. Every other command fails, and says why.

import { isGuarded } from "./blocking.js";
import { asPaused, bodyOf, cookiesOf, headersOf, resourceType } from "./requests.js";
import { isOn } from "./state.js";

/** Commands that only set things up, and have nothing to do here. */
const IGNORED = /\.enable$|^(Runtime\.addBinding|Runtime\.runIfWaitingForDebugger|Target\.setAutoAttach|Emulation\.setFocusEmulationEnabled|Network\.setBypassServiceWorker|Page\.setInterceptFileChooserDialog|Page\.addScriptToEvaluateOnNewDocument)$/;

/** @type {Record<string, string>} The content script's entry point for each kind of input. */
const INPUT = { "Input.dispatchMouseEvent": "syntheticMouse", "Input.dispatchKeyEvent": "syntheticKey", "Input.insertText": "syntheticText" };

const UNAVAILABLE = "Firefox does not let an extension do that";

/** @implements {LentTab} */
export class FirefoxTab {
  /** @type {Map<string, (isPassed: boolean) => void>} What ends each request's wait for the guard. */
  #paused = new Map();
  /** @type {Map<string, object>} */
  #bodies = new Map();
  /** @type {(() => void)[]} What removes each listener. */
  #listeners = [];
  /** @type {Promise<unknown>} Input is given in order. */
  #input = Promise.resolve();
  /** Whether the tab is between two documents, and the id of the request for the next. */
  #loading = "";

  /**
   * @param {number} tabId
   * @param {TabEvents} events
   */
  constructor(tabId, events) {
    this.tabId = tabId;
    this.events = events;
    this.frame = `frame ${tabId}`;
  }

  /** @type {LentTab["attach"]} */
  async attach() {
    return this.frame;
  }

  /** @type {LentTab["intercept"]} */
  async intercept() {
    const { webRequest } = chrome;
    /** @type {(event: any, listener: (details: any) => unknown, ...extra: string[][]) => void} */
    const listen = (event, listener, ...extra) => {
      event.addListener(listener, { urls: ["*://*/*"], tabId: this.tabId }, ...extra);
      this.#listeners.push(() => event.removeListener(listener));
    };
    listen(webRequest.onBeforeRequest, (details) => void this.#bodies.set(details.requestId, bodyOf(details)), ["requestBody"]);
    listen(webRequest.onBeforeSendHeaders, (details) => this.#pause(details), ["blocking", "requestHeaders"]);
    listen(webRequest.onResponseStarted, (details) => this.#answered(details), ["responseHeaders"]);
    listen(webRequest.onCompleted, (details) => this.#emit("Network.loadingFinished", details, {}));
    listen(webRequest.onErrorOccurred, (details) => this.#emit("Network.loadingFailed", details, { errorText: details.error, canceled: /ABORT/.test(details.error) }));
  }

  /** @type {LentTab["send"]} */
  async send(method, params) {
    if (IGNORED.test(method)) return {};
    if (Object.hasOwn(INPUT, method)) {
      const give = () => this.#callPage(INPUT[method], params).catch(() => {}); // A click may replace its document.
      await (this.#input = this.#input.then(give));
      return {};
    }
    switch (method) {
      case "Runtime.evaluate":
        return this.#evaluate(params.expression);
      case "Fetch.continueRequest":
      case "Fetch.failRequest":
        return this.#paused.get(params.requestId)?.(method === "Fetch.continueRequest");
      case "Network.getCookies":
        return { cookies: await cookiesOf(await chrome.tabs.get(this.tabId)) };
      case "Page.bringToFront":
        return chrome.tabs.update(this.tabId, { active: true }).then(() => ({}));
      case "Page.reload":
        return chrome.tabs.reload(this.tabId);
      case "Page.navigate":
        return this.#navigate(params.url);
      default:
        throw new Error(UNAVAILABLE);
    }
  }

  /** @type {LentTab["detach"]} */
  async detach() {
    for (const remove of this.#listeners) remove();
    for (const end of this.#paused.values()) end(!isGuarded(this.tabId));
    this.#holdSockets(false).catch(() => {}); // The tab may have closed.
  }

  /**
   * @param {string} method
   * @param {chrome.webRequest.WebRequestDetails} details
   * @param {object} params
   */
  #emit(method, { requestId, type, frameId, timeStamp }, params) {
    const frame = frameId === 0 ? this.frame : `${this.frame} ${frameId}`;
    this.events.emit(method, { requestId: `${this.tabId} ${requestId}`, type: resourceType(type), frameId: frame, timestamp: timeStamp / 1000, ...params });
  }

  /**
   * @param {chrome.webRequest.OnSendHeadersDetails} details
   * @returns {Promise<{cancel: boolean}>} The guard's verdict.
   */
  #pause(details) {
    const [id, paused] = [`${this.tabId} ${details.requestId}`, asPaused(details, this.#bodies.get(details.requestId))];
    this.#bodies.delete(details.requestId);
    this.#emit("Network.requestWillBeSent", details, { request: paused.request });
    this.#emit("Fetch.requestPaused", details, paused);
    return new Promise((resolve) => {
      this.#paused.set(id, (isPassed) => {
        this.#paused.delete(id);
        resolve({ cancel: !isPassed });
      });
    });
  }

  /** @param {chrome.webRequest.OnResponseStartedDetails} details */
  #answered(details) {
    const { url, statusCode: status, responseHeaders } = details;
    const mimeType = responseHeaders?.find(({ name }) => /^content-type$/i.test(name))?.value?.split(";")[0] ?? "";
    this.#emit("Network.responseReceived", details, { response: { url, status, mimeType, headers: headersOf(responseHeaders) } });
    if (details.type !== "main_frame" || !mimeType.includes("html")) return;
    this.#loading = `${this.tabId} ${details.requestId}`;
    this.events.emit("Page.frameNavigated", { frame: { id: this.frame, loaderId: this.#loading, url } });
  }

  /** @param {string} url */
  async #navigate(url) {
    await chrome.tabs.update(this.tabId, { url });
    await new Promise((resolve) => setTimeout(resolve, 200));
    this.#loading ||= "asked";
    return {};
  }

  /**
   * @param {string} entry
   * @param {unknown} argument
   * @returns {Promise<{json?: string, error?: string}>}
   */
  async #callPage(entry, argument) {
    let tab = await chrome.tabs.get(this.tabId);
    // A new document gets its content script only when it has loaded.
    while (this.#loading && tab.status === "loading") {
      await new Promise((resolve) => setTimeout(resolve, 25));
      tab = await chrome.tabs.get(this.tabId);
    }
    this.#loading = "";
    if (!isOn(tab.url)) throw new Error("the tab has left its site");
    const message = { entry, argument, bySession: true };
    const send = () => chrome.tabs.sendMessage(this.tabId, message, { frameId: 0 });
    const injectAndSend = () => chrome.scripting.executeScript({ target: { tabId: this.tabId }, files: ["/content.js"] }).then(send);
    // pwg takes an error with the word "navigated" for a new document.
    const replaced = () => Promise.reject(new Error("the page has navigated"));
    return (await send().catch((error) => (/does not exist/.test(error.message) ? injectAndSend().catch(replaced) : replaced()))) ?? replaced();
  }

  /**
   * An extension may not evaluate text, so only calls to pwg's entry points are understood.
   * @param {string} expression
   */
  async #evaluate(expression) {
    const hold = expression.match(/^globalThis\.__pwgHoldSockets\?\.\((\w*)/);
    if (hold) return { result: { value: await this.#holdSockets(hold[1] !== "false" && isGuarded(this.tabId)) } };
    const [, entry, argument] = expression.match(/^__pwg\("(\w+)", (.*)\)$/s) ?? [];
    if (!entry) throw new Error(UNAVAILABLE);
    const { json, error } = await this.#callPage(entry, JSON.parse(argument));
    return error ? { exceptionDetails: { exception: { description: error } } } : { result: { value: json } };
  }

  /**
   * @param {boolean} isHeld
   * @returns {Promise<unknown>} The URLs of the sockets that tried to send.
   */
  async #holdSockets(isHeld) {
    const where = /** @type {const} */ ({ target: { tabId: this.tabId }, world: "MAIN", injectImmediately: true });
    if (isHeld) await chrome.scripting.executeScript({ ...where, files: ["/sockets.js"] });
    const func = (/** @type {boolean} */ held) => Reflect.get(globalThis, "__pwgHoldSockets")?.(held) ?? [];
    return (await chrome.scripting.executeScript({ ...where, func, args: [isHeld] }))[0]?.result;
  }
}
