// The connection to pwg, which the browser starts as a native messaging host.

import { VERSION } from "../version.js";
import { publish, state } from "./state.js";

const HOST_NAME = "pwg.extension";

/** The most bytes of a message to the host. `extension/host.rs` has the same value. */
const LONGEST_MESSAGE = 32 << 20;

const ANSWER_TIME = 60_000;

/** How long after a lost connection the next one is tried, in ms. */
const RETRY_AFTER = 1000;

/** @type {chrome.runtime.Port | undefined} */
let port;
let lastId = 0;

/** @type {Map<number, {resolve: (result: any) => void, reject: (error: Error) => void}>} */
const waiting = new Map();

/** The error of a request whose host has ended. */
export class Disconnected extends Error {}

export const host = {
  /** How many connections there have been. Each has a new process, which knows nothing of the tabs. */
  connections: 0,
  /** @type {(client: number, cdp: any) => void} Takes a client's CDP message, or none when it has left. */
  onClient: () => {},
  onDisconnect: () => {},
};

/** @param {string} problem */
export function setProblem(problem) {
  if (problem === state.problem) return;
  state.problem = problem;
  publish();
}

/** @returns {chrome.runtime.Port} The connection, which is made if there is none. */
export function connect() {
  if (port) return port;
  const own = (port = chrome.runtime.connectNative(HOST_NAME));
  let hasWorked = false;
  host.connections++;
  own.onMessage.addListener(({ id, result, error, client, cdp }) => {
    if (client) host.onClient(client, cdp);
    else if (error) waiting.get(id)?.reject(new Error(error));
    else waiting.get(id)?.resolve(result);
  });
  own.onDisconnect.addListener(() => {
    const cause = (chrome.runtime.lastError ?? Reflect.get(own, "error"))?.message ?? "It ended.";
    port = undefined;
    for (const { reject } of waiting.values()) reject(new Disconnected(`pwg is not connected (${cause}). Run “pwg extension install”.`));
    host.onDisconnect();
    // A session can find the browser only while it is connected.
    if (hasWorked) setTimeout(connect, RETRY_AFTER);
  });
  request({ op: "hello", version: VERSION }).then(
    () => {
      hasWorked = true;
      setProblem("");
    },
    (error) => setProblem(error.message),
  );
  return own;
}

/**
 * @param {object} message
 * @returns {boolean} Whether it is short enough, and was sent.
 */
function post(message) {
  const json = JSON.stringify(message);
  const fits = json.length * 3 <= LONGEST_MESSAGE || new Blob([json]).size <= LONGEST_MESSAGE;
  if (fits) connect().postMessage(message);
  return fits;
}

/**
 * @param {object} asked A `Request` of `extension/requests.rs`.
 * @returns {Promise<any>}
 */
export function request(asked) {
  connect();
  const id = ++lastId;
  let timer = 0;
  const answered = new Promise((resolve, reject) => {
    waiting.set(id, { resolve, reject });
    timer = setTimeout(reject, ANSWER_TIME, new Error("pwg does not answer."));
    if (!post({ id, request: asked })) reject(new Error("The page is too large."));
  });
  return answered.finally(() => {
    waiting.delete(id);
    clearTimeout(timer);
  });
}

/**
 * Sends a CDP message to a client of the host.
 * @param {number} client
 * @param {Record<string, unknown>} message
 */
export function tellClient(client, message) {
  if (!port || post({ client, cdp: JSON.stringify(message) }) || !message.id) return;
  tellClient(client, { id: message.id, error: { message: "its answer is too large for the extension" } });
}
