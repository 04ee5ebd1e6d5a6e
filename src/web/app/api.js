// Calls to the server. Each rejects with a `Failure`, or with an AbortError if its signal fires.

import { currentProfile } from "./place.js";

const TOKEN = "pwg-token";

/** An error that the server reported, or a failure to reach the server. */
export class Failure extends Error {
  /** @param {{ status: string, error: string, hint?: string, path?: string }} said */
  constructor({ status, error, hint, path }) {
    super(error);
    this.status = status;
    this.hint = hint;
    this.path = path;
  }
}

/** @param {string} token */
export function useToken(token) {
  sessionStorage.setItem(TOKEN, token);
}

/** Whether calls carry a token, right or wrong. */
export function sendsToken() {
  return sessionStorage.getItem(TOKEN) !== null;
}

/** @param {unknown} error */
export function wasAborted(error) {
  return error instanceof DOMException && error.name === "AbortError";
}

function unreachable() {
  const hint = "Check that `pwg serve` is still running, then try again.";
  return new Failure({ status: "unreachable", error: "the server does not answer", hint });
}

/**
 * Adds the current profile to a route of the app that names none.
 * @param {string} path
 */
function inProfile(path) {
  const [url, profile] = [new URL(path, location.origin), currentProfile()];
  const takesOne = path.startsWith("/app/") && !url.searchParams.has("profile");
  if (profile && takesOne) url.searchParams.set("profile", profile);
  return url;
}

/**
 * @param {string} path
 * @param {RequestInit & { headers?: Record<string, string> }} options
 */
export async function request(path, options) {
  const token = sessionStorage.getItem(TOKEN);
  const headers = { ...options.headers, ...(token && { authorization: `Bearer ${token}` }) };
  const response = await fetch(inProfile(path), { ...options, headers }).catch((error) => {
    throw wasAborted(error) ? error : unreachable();
  });
  if (response.ok) return response;
  const plain = { status: "failed", error: `the server answered ${response.status}` };
  throw new Failure(await response.json().catch(() => plain));
}

/**
 * @param {string} path
 * @param {AbortSignal} [signal]
 * @returns {Promise<any>}
 */
export async function get(path, signal) {
  return (await request(path, { signal })).json();
}

/**
 * @param {string} path
 * @param {object} args
 * @param {AbortSignal} [signal]
 * @returns {Promise<any>}
 */
export async function post(path, args, signal) {
  return (await request(path, { method: "POST", body: JSON.stringify(args), signal })).json();
}

/**
 * The path of one of a site's routes under `/app`.
 * @param {string} host
 * @param {string[]} rest
 */
export function sitePath(host, ...rest) {
  return `/app/sites/${[host, ...rest].map(encodeURIComponent).join("/")}`;
}

/**
 * Calls a tool of the catalogue. A call that names a host is made in the current profile.
 * @param {string} name
 * @param {object} args
 * @param {AbortSignal} [signal]
 */
export function tool(name, args, signal) {
  const profile = "host" in args && currentProfile();
  return post(`/api/${name}`, { ...(profile && { profile }), ...args }, signal);
}

/**
 * Starts a long operation, streams its progress and returns its result. Aborting stops it.
 * @param {string} path
 * @param {object} args
 * @param {(detail: any, message: string) => void} onProgress
 * @param {AbortSignal} signal
 * @returns {Promise<any>}
 */
export async function attend(path, args, onProgress, signal) {
  const [headers, body] = [{ accept: "application/x-ndjson" }, JSON.stringify(args)];
  const response = await request(path, { method: "POST", headers, body, signal });
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  while (reader) {
    const { done, value } = await reader.read().catch((error) => {
      throw wasAborted(error) ? error : unreachable();
    });
    if (done) break;
    const lines = (rest + value).split("\n");
    rest = lines.pop() ?? "";
    for (const { progress, result, failure } of lines.map((line) => JSON.parse(line))) {
      if (failure) throw new Failure(failure);
      if (!progress) return result;
      onProgress(progress.detail, progress.message);
    }
  }
  throw unreachable();
}

/**
 * Returns a function that makes a new abort signal and aborts the previous one, so that only the
 * latest work continues.
 * @param {AbortSignal} outer
 */
export function latestOnly(outer) {
  let running = new AbortController();
  return () => {
    running.abort();
    running = new AbortController();
    return AbortSignal.any([outer, running.signal]);
  };
}
