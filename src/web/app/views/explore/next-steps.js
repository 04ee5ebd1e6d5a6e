// What a user can do about each reason for which a crawl left something out.

/** @import { Site } from "../../types" */
import { FIELDS } from "../../advice.js";
import { h } from "../../parts/dom.js";
import { prose } from "../../parts/messages.js";
import { linkTo } from "../../place.js";

/** The code for pages that could not be read, which is no reason for skipping a control. */
export const FAILED = "failed";

const LINKS = { crawl: "Open Crawl", live: "Open Live", actions: "Open Actions" };

/** @typedef {[text: string, view?: keyof typeof LINKS]} NextStep */

/** @type {NextStep} */
const RUN_IT = ["Click a name for the route to it, or run it on purpose as an action.", "actions"];

/** @type {NextStep} */
const BY_HAND = ["To add what lies behind one, use it yourself in a live session.", "live"];

/** @type {Map<string, NextStep>} */
const NEXT_STEPS = new Map([
  [FAILED, ["Open the address to see if it works now. If it does, crawl again.", "crawl"]],
  ["destructive", RUN_IT],
  ["write", RUN_IT],
  ["action", RUN_IT],
  ["sign_out", ["Nothing needs doing: signing out would have ended the crawl."]],
  ["submit", ["To send a form on purpose, run its action.", "actions"]],
  ["download", ["Click a name for the command that saves the file."]],
  ["upload", ["Click a name for the command that sends a file."]],
  ["disabled", ["It may need a choice first, or a user with more rights. " + BY_HAND[0], "live"]],
  ["covered", BY_HAND],
  ["missing", ["Crawl again while nobody is changing the site.", "crawl"]],
  ["rate_limited", [`Crawl again with “${FIELDS.workers}” set to 1.`, "crawl"]],
  ["frame", [`If it is a part of the app, fill in “${FIELDS.max_cross_host}”.`, "crawl"]],
  ["external", [`To follow such links, fill in “${FIELDS.max_cross_host}”.`, "crawl"]],
  ["excluded", [`To visit these, change “${FIELDS.include}” or “${FIELDS.exclude}”.`, "crawl"]],
  [
    "robots",
    ["If the site is yours, crawl it signed in, or in a terminal with `--ignore-robots`.", "crawl"],
  ],
  ["folded", ["To add one of the others, start a live session and open it there.", "live"]],
  [
    "budget",
    [`Raise the limit that was reached, such as “${FIELDS.max_states}”, and crawl again.`, "crawl"],
  ],
]);

/**
 * @param {string} code
 * @param {Site} site
 */
export function nextStep(code, { host }) {
  const [text, view] = NEXT_STEPS.get(code) ?? BY_HAND;
  const url = view === "crawl" ? host : null;
  const link = view && h("a", { href: linkTo(view, { host, url }) }, LINKS[view]);
  return h("p", "", prose(text), " ", link);
}
