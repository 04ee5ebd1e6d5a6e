// Firefox's version of `platform.js`.

import { isGuarded } from "./blocking.js";
import { asPaused, bodyOf, cookiesOf, headersOf, resourceType } from "./requests.js";
import { isOn } from "./state.js";

/** Commands that only set things up, and have nothing to do here. */
const IGNORED = /\.enable$|^(Runtime\.addBinding|Runtime\.runIfWaitingForDebugger|Target\.setAutoAttach|Emulation\.setFocusEmulationEnabled|Network\.setBypassServiceWorker|Page\.setInterceptFileChooserDialog|Page\.addScriptToEvaluateOnNewDocument)$/;

/** @type {Record<string, string>} The content script's entry point for each kind of input. */
const INPUT = { "Input.dispatchMouseEvent": "syntheticMouse", "Input.dispatchKeyEvent": "syntheticKey", "Input.insertText": "syntheticText" };

/** pwg takes an error with the word "navigated" for a new document. */
const REPLACED = new Error("the page has navigated");

const UNAVAILABLE = "Firefox does not let an extension do that";

export function openPanel() {
  Reflect.get(chrome, "sidebarAction").open();
}

/** A loan ends with this script, since its listeners do. */
export async function dropEarlierLoan() {}

/** @returns {Promise<object[]>} None, as the cookie API gives them all. */
export async function moreCookies() {
  return [];
}

/**
 * A shared tab. Firefox has no debugger API, so the CDP that looking, input and the guard need is made
 * from the content script and `webRequest`. Every other command fails, and says why.
 * @implements {LentTab}
 */
export class SharedTab {
  /** @type {Map<string, (isPassed: boolean) => void>} What ends each request's wait for the guard. */
  #paused = new Map();
  /** @type {Map<string, object>} */
  #bodies = new Map();
  /** @type {(() => void)[]} What removes each listener. */
  #listeners = [];
  /** @type {Promise<{error?: string}>} Input is given in order. */
  #input = Promise.resolve({});
  /** Whether the tab is between two documents. */
  #isLoading = false;
  /** @type {Set<(error: Error) => void>} What fails each running call. A page that goes into the history's cache never answers. */
  #calls = new Set();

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
      // A click may replace its document.
      const give = () => this.#callPage(INPUT[method], params).catch((error) => (error === REPLACED ? { error: "" } : Promise.reject(error)));
      const { error } = await (this.#input = this.#input.then(give, give));
      if (error) throw new Error(error);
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
    this.#isLoading = true;
    for (const fail of this.#calls) fail(REPLACED);
    this.#calls.clear();
    this.events.emit("Page.frameNavigated", { frame: { id: this.frame, loaderId: `${this.tabId} ${details.requestId}`, url } });
  }

  /** @param {string} url */
  async #navigate(url) {
    await chrome.tabs.update(this.tabId, { url });
    await new Promise((resolve) => setTimeout(resolve, 200));
    this.#isLoading = true;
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
    while ((this.#isLoading || !tab.url) && tab.status === "loading") {
      await new Promise((resolve) => setTimeout(resolve, 25));
      tab = await chrome.tabs.get(this.tabId);
    }
    this.#isLoading = false;
    if (!isOn(tab.url)) throw new Error("the tab has left its site");
    const message = { entry, argument, bySession: true };
    const send = () =>
      new Promise((resolve, reject) => {
        this.#calls.add(reject);
        chrome.tabs.sendMessage(this.tabId, message, { frameId: 0 }).then(resolve, reject).finally(() => this.#calls.delete(reject));
      });
    const injectAndSend = () => chrome.scripting.executeScript({ target: { tabId: this.tabId }, files: ["/content.js"] }).then(send);
    const replaced = () => Promise.reject(REPLACED);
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
    const where = /** @type {const} */ ({ target: { tabId: this.tabId, allFrames: true }, world: "MAIN", injectImmediately: true });
    if (isHeld) await chrome.scripting.executeScript({ ...where, files: ["/sockets.js"] });
    const func = (/** @type {boolean} */ held) => Reflect.get(globalThis, "__pwgHoldSockets")?.(held) ?? [];
    return (await chrome.scripting.executeScript({ ...where, func, args: [isHeld] })).flatMap(({ result }) => result ?? []);
  }
}
