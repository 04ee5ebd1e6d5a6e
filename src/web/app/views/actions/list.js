// Filtering a site's actions, and grouping them by area.

/** @import { Action } from "./types" */
import { h } from "../../parts/dom.js";
import { capitalised, fits } from "../../words.js";

/**
 * The actions that have every typed word in their name, id, kind, area or fields.
 * @param {Action[]} all
 * @param {string} typed
 */
export function matching(all, typed) {
  return all.filter(({ name, id, kind, area, labels }) =>
    fits([name, id, kind, area, ...labels].join(" "), typed),
  );
}

/**
 * @param {Action[]} actions
 * @param {(action: Action) => HTMLElement} entry
 */
export function byArea(actions, entry) {
  if (actions.length === 0) return [h("p", "muted", "No action fits.")];
  return [...Map.groupBy(actions, (it) => it.area)].map(([area, own]) =>
    h("div", "", h("p", "label", capitalised(area)), own.map(entry)),
  );
}
