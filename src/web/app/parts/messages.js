// The app's messages: headings, notices, and the empty, error and loading states.

/** @import { Child } from "./dom.js" */
import { inAppTerms } from "../advice.js";
import { Failure, wasAborted } from "../api.js";
import { capitalised } from "../words.js";
import { fill, h } from "./dom.js";
import { icon } from "./icons.js";

/** @typedef {"" | "good" | "warn" | "bad" | "info"} Tone */

export const toasts = h("div", { className: "toasts", role: "status" });

/** @param {string} text */
export function toast(text) {
  const shown = h("div", "toast", text);
  fill(toasts, shown);
  setTimeout(() => shown.remove(), 2500);
}

/**
 * @param {string} title
 * @param {Child} about
 * @param {Child[]} actions
 */
export function heading(title, about, ...actions) {
  const text = h("div", "", h("h1", "", title), h("p", "muted", about));
  return h("header", "heading", text, h("div", "actions", ...actions));
}

/**
 * @param {Child} text
 * @param {Tone} [tone]
 */
export function badge(text, tone = "") {
  return h("span", `badge ${tone}`, text);
}

/**
 * Renders a message written by pwg, with the text in backticks formatted as code.
 * @param {string} text
 */
export function prose(text) {
  return text.split(/`([^`]+)`/).map((part, at) => (at % 2 ? h("code", "", part) : part));
}

/**
 * @param {Tone} tone
 * @param {Child[]} content
 */
export function notice(tone, ...content) {
  const glyph = { "": "info", info: "info", good: "check", warn: "warning", bad: "warning" }[tone];
  return h("div", `callout ${tone}`, icon(glyph), h("div", "", ...content));
}

/** @param {string[]} [all] */
export function warnings(all = []) {
  const lines = all.map((text) => h("p", "", prose(capitalised(inAppTerms(text)))));
  return lines.length > 0 ? [notice("warn", lines)] : [];
}

/**
 * @param {string} glyph
 * @param {string} title
 * @param {Child} text
 * @param {Child[]} actions
 */
export function empty(glyph, title, text, ...actions) {
  return h("div", "empty", icon(glyph), h("h2", "", title), h("p", "muted", text), ...actions);
}

/**
 * @param {unknown} error
 * @param {() => unknown} [retry]
 */
export function failed(error, retry) {
  const cause = capitalised(inAppTerms(error instanceof Error ? error.message : String(error)));
  const hint = error instanceof Failure && error.hint && h("p", "", prose(inAppTerms(error.hint)));
  const again = retry && h("button", { className: "button", onclick: retry }, "Try again");
  const title = h("strong", "", prose(cause));
  return Object.assign(notice("bad", title, hint, again), { role: "alert" });
}

/**
 * Fills an element with the result of `make`, or with its error. The old content stays,
 * dimmed, until then.
 * @param {HTMLElement} parent
 * @param {AbortSignal} signal
 * @param {() => Promise<Child>} make
 */
export async function load(parent, signal, make) {
  parent.ariaBusy = "true";
  const content = await make().catch((error) => {
    if (!(error instanceof Failure || wasAborted(error))) reportError(error);
    const mayPass = error instanceof Failure && error.status === "unreachable";
    return failed(error, mayPass ? () => load(parent, signal, make) : undefined);
  });
  if (signal.aborted) return;
  fill(parent, content);
  parent.ariaBusy = null;
}

/** @param {[value: Child, name: string][]} figures */
export function tiles(figures) {
  const tile = (/** @type {[Child, string]} */ [value, name]) =>
    h("div", "", h("dt", "", name), h("dd", "", value));
  return h("dl", "tiles", figures.map(tile));
}
