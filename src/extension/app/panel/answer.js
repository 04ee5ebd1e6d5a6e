// The steps for a goal, and showing them one by one in the page.

import { callPage } from "../sites.js";
import { byId, command, element, sentence } from "./parts.js";

/** How often a step's control is looked for, in ms, and after how many tries the panel says that it is missing. */
const LOOK_EVERY = 500;
const PATIENCE = 6;

let tour = new AbortController();

/** Ends the tour, and removes the answer. */
export function clearAnswer() {
  tour.abort();
  byId("answer").replaceChildren();
}

/**
 * Marks a step's control whenever the page has it, until the person uses it.
 * @param {number} tabId
 * @param {Directions["steps"][number] & {step: number}} step With its position.
 * @param {(text: string) => void} say
 * @param {AbortSignal} signal
 */
async function waitForUse(tabId, { step, hover, writes }, say, signal) {
  for (let misses = 0; !signal.aborted; misses++) {
    // Both calls fail while the tab is between two pages.
    const ref = await command("locate", { tabId, step }).catch(() => null);
    if (ref !== null && !signal.aborted) {
      say(`${hover ? "Point at" : "Click"} the marked control.${writes ? " It changes something." : ""}`);
      if (await callPage(tabId, "markUntilUsed", { ref, hover }).catch(() => false)) return;
      misses = 0;
    }
    if (!signal.aborted) say(misses < PATIENCE ? "Looking for the control…" : "This page does not show that control. Find the steps again from here.");
    await new Promise((resolve) => setTimeout(resolve, LOOK_EVERY));
  }
}

/**
 * @param {number} tabId
 * @param {Directions} directions
 * @returns {Node[]}
 */
function stepsView(tabId, { start, steps, fields }) {
  const items = steps.map(({ line }) => element("li", {}, line));
  const progress = element("p", { id: "progress" });
  const say = (/** @type {string} */ text) => (progress.textContent = text);
  const button = element("button", { id: "show", onclick: () => (button.textContent === "Stop" ? tour.abort() : showMe()) }, "Show me");
  async function showMe() {
    const { signal } = (tour = new AbortController());
    signal.onabort = () => {
      button.textContent = "Show me";
      for (const item of items) item.ariaCurrent = null;
      say("");
      callPage(tabId, "markUntilUsed", { ref: null }).catch(() => {}); // The page may have gone.
    };
    button.textContent = "Stop";
    if (start) await chrome.tabs.update(tabId, { url: start });
    for (const [at, step] of steps.entries()) {
      items.forEach((item, other) => (item.ariaCurrent = at === other ? "step" : null));
      await waitForUse(tabId, { ...step, step: at }, say, signal);
      if (signal.aborted) return;
      await new Promise((resolve) => setTimeout(resolve, LOOK_EVERY));
    }
    if (signal.aborted) return;
    tour.abort();
    say("That was the last step.");
  }
  const first = start ? [element("li", {}, `Go to ${start}`)] : [];
  const form = fields.length > 0 ? [element("li", {}, `Fill in the form: ${fields.join(", ")}`)] : [];
  if (!start && steps.length === 0) return [element("p", {}, "It is on this page."), element("ol", {}, ...form)];
  return [element("ol", {}, ...first, ...items, ...form), button, progress];
}

/**
 * Shows the steps for a goal from a tab's page, or the actions that the goal may mean.
 * @param {number} tabId
 * @param {string} goal
 * @param {string} [action] The id of the action that the person has chosen.
 */
export async function ask(tabId, goal, action) {
  clearAnswer();
  try {
    /** @type {Directions} */
    const found = await command("ask", { tabId, goal, action });
    const choices = found.choices.map((choice) => element("button", { onclick: () => ask(tabId, goal, choice.action) }, choice.name));
    const miss = element("p", {}, choices.length > 0 ? "pwg is not sure. Is it one of these?" : "pwg knows no way to do that here.");
    const warnings = found.warnings.map((warning) => element("p", { className: "muted" }, sentence(warning)));
    byId("answer").replaceChildren(...(found.found ? stepsView(tabId, found) : [miss, ...choices]), ...warnings);
  } catch (error) {
    byId("answer").replaceChildren(element("p", {}, sentence(error)));
  }
}
