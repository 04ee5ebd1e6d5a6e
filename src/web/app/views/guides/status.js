// What became of an article, and of a whole build or check.

/** @import { Tone } from "../../parts/messages.js" */
/** @import { Ending, Verdict } from "../../parts/work.js" */
/** @import { Action } from "../actions/types" */
/** @import { Article, Topic } from "./types" */
import { inAppTerms } from "../../advice.js";
import { wasAborted } from "../../api.js";
import { button } from "../../parts/controls.js";
import { h } from "../../parts/dom.js";
import { badge, prose } from "../../parts/messages.js";
import { capitalised, counted, moment } from "../../words.js";

/** @type {Record<string, [string, Tone] | undefined>} */
const BADGES = {
  written: ["Built", "good"],
  current: ["Still true", "good"],
  stale: ["Stale", "warn"],
  failed: ["Failed", "bad"],
};

/** @param {Article} article */
export function statusBadge({ last, title }) {
  const [name, tone] = BADGES[last?.status ?? ""] ?? [title ? "Not checked" : "Not built", ""];
  return h("span", "guide-status", last && h("span", "help", moment(last.at)), badge(name, tone));
}

/**
 * Why an article failed or is stale, and what to do about it.
 * @param {Article} article
 * @param {Action[]} actions
 * @param {((topics: Topic[]) => void) | null} build Null if nothing can be built now.
 */
export function fault({ last, goal, title }, actions, build) {
  if (!last?.reason) return null;
  if (last.may_mean.length > 0 && goal) {
    const meant = last.may_mean.flatMap((id) => actions.find((it) => it.id === id) ?? []);
    const choices = meant.map(({ id, name }) =>
      button(name, null, () => build?.([{ goal, action: id }])),
    );
    const canChoose = build !== null && choices.length > 0;
    const next = canChoose ? "Choose the action to write about:" : "Try other words.";
    const text = h("p", "", `pwg is not sure what this goal means. ${next}`);
    return h("div", "stack tight guide-fault", text, canChoose && h("div", "toolbar", choices));
  }
  const mend = " To mend it, crawl the site again and then build the article again.";
  const after = last.status === "stale" ? mend : title ? " The earlier article stays." : "";
  const cause = last.may_mean.length > 0 ? "the latest crawl lacks this action" : last.reason;
  return h("p", "guide-fault", prose(`${capitalised(inAppTerms(cause))}.${after}`));
}

/**
 * @param {"build" | "check"} task
 * @param {Ending} ending
 * @returns {Verdict}
 */
export function judgeGuides(task, { result, error }) {
  if (wasAborted(error)) {
    const kept = task === "build" ? " The articles that were finished are kept." : "";
    return { tone: "info", title: `The ${task} was stopped.${kept}` };
  }
  if (!result) return { tone: "bad", title: `The ${task} failed` };
  /** @type {{ status: string, reason?: string }[]} */
  const all = result.articles.filter((/** @type {any} */ it) => it.status !== "dropped");
  const [faults, total] = [all.filter((it) => it.reason).length, counted(all.length, "article")];
  const title =
    task === "build"
      ? `Built ${all.length - faults} of ${total}`
      : `Checked ${total}: ${faults || "none"} stale`;
  return { tone: faults > 0 ? "warn" : "good", title };
}
