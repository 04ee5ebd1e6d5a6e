// Formats numbers, names and the server's codes for display.

/** @import { Report } from "./types" */

/** A name and an explanation for each reason why a crawl skips something, most important first. */
const REASONS = new Map([
  ["destructive", ["Destructive", "A crawl clicks nothing that says that it deletes or undoes."]],
  ["write", ["Changes data", "A crawl clicks nothing that says that it changes something."]],
  ["action", ["Acts at once", "Links like this only bounce back to their page, as actions do."]],
  ["sign_out", ["Signs out", "A crawl clicks nothing that says that it signs out."]],
  ["submit", ["Submits a form", "A crawl sends no form but the login."]],
  ["download", ["Download", "A crawl notes a file, and does not fetch it."]],
  ["upload", ["Upload", "A crawl chooses no file."]],
  ["disabled", ["Disabled", "The control was disabled."]],
  ["covered", ["Covered", "Something lay over the control."]],
  ["missing", ["Gone", "The control was gone when the crawl came back to use it."]],
  ["rate_limited", ["Too many requests", "The app kept answering 429."]],
  ["frame", ["Frame", "A frame from another origin was not read as a part of its page."]],
  ["external", ["Other site", "The link leads out of the site."]],
  ["excluded", ["Excluded", "The crawl's settings leave the address out."]],
  ["robots", ["robots.txt", "The site's robots.txt forbids the address."]],
  ["folded", ["Sampled", "Of many like sorts, facets or dates, a crawl tries only a few."]],
  ["budget", ["Out of budget", "A limit on screens, visits, depth or time was reached first."]],
]);

/** @param {string} code */
export function reason(code) {
  const [name, why] = REASONS.get(code) ?? [titled(code), "The crawl left this alone."];
  return { name, why, rank: [...REASONS.keys()].indexOf(code) };
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun, plural = `${noun}s`) {
  return `${count.toLocaleString("en")} ${count === 1 ? noun : plural}`;
}

/** @param {string} text It is left as it is if it begins with a URL or a host. */
export function capitalised(text) {
  if (/^[\w-]+(:\/\/|\.\w)/.test(text)) return text;
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** @param {string} code A name in snake case. */
export function titled(code) {
  return capitalised(code.replaceAll("_", " "));
}

/** How a crawl ended, by its report's code. */
const ENDINGS = new Map([
  ["in-progress", "Not finished"],
  ["signed-out", "Signed out"],
  ["only-login-form", "Needs a login"],
  ["pages-need-login", "Some pages need a login"],
  ["start-page-empty", "The start page stayed empty"],
]);

/**
 * How a limit cut a crawl, by the limit's flag.
 * @type {Record<string, ((limit: number) => string) | undefined>}
 */
const CUTS = {
  "max-states": (limit) => `at ${counted(limit, "screen")}`,
  "time-budget": (limit) => `after ${duration(limit)}`,
  "max-visits": (limit) => `at ${counted(limit, "page or control", "pages and controls")}`,
  "max-depth": (limit) => `${counted(limit, "click")} from the start`,
  "interaction-depth": (limit) => `${counted(limit, "click")} into a page`,
  "max-actions": (limit) => `at ${counted(limit, "control")}`,
  "max-actions-per-state": (limit) => `at ${counted(limit, "control")} a screen`,
  "max-cross-host": (limit) => `at ${counted(limit, "page")} on other sites`,
  "max-per-section": (limit) => `at ${counted(limit, "page")} a section`,
  "rows-per-list": (limit) => `at ${counted(limit, "row")} a list`,
};

/** @param {Report} report */
export function ending({ complete, stopped = "", needs_login }) {
  const [, limit, value] = /^hit-(.+)\((\d+)\)$/.exec(stopped) ?? [];
  if (limit) return `Cut ${CUTS[limit]?.(Number(value)) ?? "by a limit"}`;
  if (complete) return needs_login ? "Needs a login" : "Complete";
  return ENDINGS.get(stopped) ?? (capitalised(stopped.replaceAll("-", " ")) || "Imported");
}

/** @param {number} seconds */
export function duration(seconds) {
  const whole = Math.round(seconds);
  if (whole < 60) return `${seconds < 10 ? Number(seconds.toFixed(1)) : whole} s`;
  return `${Math.floor(whole / 60)} min${whole % 60 ? ` ${whole % 60} s` : ""}`;
}

/** @param {string} stamp A text that holds a time in UTC, with or without its dashes and colons. */
export function moment(stamp) {
  const found = /(\d{4})-?(\d\d)-?(\d\d)T(\d\d):?(\d\d):?(\d\d)/.exec(stamp);
  if (!found) return stamp;
  const [, year, month, ...rest] = found.map(Number);
  const time = new Date(Date.UTC(year, month - 1, ...rest));
  return time.toLocaleString(undefined, { dateStyle: "medium", timeStyle: "medium" });
}

/** @param {string[]} words */
export function commandLine(...words) {
  /** @param {string} word */
  const quoted = (word) =>
    /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
  return words.map(quoted).join(" ");
}

/**
 * Whether a text has every word that was typed, whatever the case and accents.
 * @param {string} text
 * @param {string} typed
 */
export function fits(text, typed) {
  const [all, words] = [text, typed].map((it) =>
    it.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase(),
  );
  return words.split(/\s+/).every((word) => all.includes(word));
}
