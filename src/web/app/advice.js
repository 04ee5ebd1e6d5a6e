// Puts the server's warnings and hints in the app's terms. The server words them for the command
// line or for a tool's caller, so they name flags, arguments and codes.

import { ending } from "./words.js";

/** The field or button that stands for each argument. */
export const FIELDS = {
  max_states: "Most screens",
  time_budget: "Most minutes",
  max_depth: "Most clicks from the start",
  max_visits: "Most pages and controls",
  max_cross_host: "Most pages on other sites",
  workers: "Windows at once",
  include: "Visit only",
  exclude: "Never visit",
  login_config: "Login config",
  no_session: "Go as a visitor",
  resume: "Resume",
};

const FIELD_OF = new Map([...Object.entries(FIELDS), ["cross_host", FIELDS.max_cross_host]]);

/**
 * Advice that needs more than a field's name in place of a flag. Fields are already named here.
 * @type {[RegExp, string][]}
 */
const PHRASES = [
  [/ Give `pwg login` the flag --profile ([\w-]+)\./, " Sign in with the profile $1."],
  [/, as with `pwg login`,/, " under Logins,"],
  [/run `pwg login\b[^`]*`( again)?/g, "sign in$1 under Logins"],
  [/Run `pwg login\b[^`]*`( again)?/g, "Sign in$1 under Logins"],
  [/with `pwg login\b[^`]*`/g, "under Logins"],
  [/(?:run the same command with|add) “Resume”/, "press “Resume”"],
  [/Start it again with resume set/, "Start it again, or resume it"],
  [/Repeat its command exactly, or crawl without “Resume”/, "Press “Start over”"],
  [/Crawl it without “Resume”/, "Start a new crawl"],
  [/ or other flags,/, " or other settings,"],
  [/add “Go as a visitor” to crawl as a visitor/, "tick “Go as a visitor”"],
  [/“Windows at once” 1 and a --delay/, "“Windows at once” set to 1"],
  [/add --include-subdomains or (“[^”]+”)/, "fill in $1"],
  [/\badd (--ignore-robots)/, "crawl it in a terminal with $1"],
  [/Give start as/, "Give the start address as"],
  [/\b(took \d+ of the \d+|In all, \d+) states/, "$1 screens"],
  [/ The pwg:notes of each say what was left out\./, ""],
];

/**
 * A pattern for any of `wanted`, outside quotes, URLs and code. Those may hold a page's or a user's
 * text, so they are matched with no group, in order to be left alone.
 * @param {RegExp[]} wanted
 */
function outsideQuotes(...wanted) {
  const all = [...wanted, /“[^”]*”|"[^"]*"|`[^`]*`|\w+:\/\/\S+/];
  return new RegExp(all.map(({ source }) => source).join("|"), "g");
}

const FLAG = /(?<!\S)--([a-z][a-z-]+)(?![\w/=-])/;
const FLAGS = outsideQuotes(FLAG);
const STOP_CODES = outsideQuotes(/(?<=incomplete \()([a-z-]+(?:\(\d+\))?)/);
const ARGUMENTS = outsideQuotes(
  FLAG,
  /(?<=\b(?:with|without|add|[Gg]ive|a|or|out|Use) )`(\w+)`/,
  /(?<!\S)(\w+_\w+)(?![\w/=-])/,
);

/**
 * A message with fields named in place of flags and arguments, and words in place of codes. A flag
 * that has no field is one for a terminal, and is marked as code.
 * @param {string} message
 */
export function inAppTerms(message) {
  const named = message
    .replace(STOP_CODES, (all, stopped) => (stopped ? ending({ stopped }).toLowerCase() : all))
    .replace(ARGUMENTS, (all, flag, quoted, bare) => {
      const name = FIELD_OF.get((flag ?? quoted ?? bare)?.replaceAll("-", "_"));
      return name ? `“${name}”` : all;
    });
  const worded = PHRASES.reduce((text, [found, words]) => text.replace(found, words), named);
  return worded.replace(FLAGS, (all, flag) => (flag ? `\`--${flag}\`` : all));
}
