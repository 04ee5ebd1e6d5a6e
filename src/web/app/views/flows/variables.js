// The values that a step can refer to, as buttons that insert them.

/** @import { Doc } from "../../types" */
import { h } from "../../parts/dom.js";
import { isObject } from "./document.js";

/** @typedef {[name: string, reference: string]} Variable */

const ITEM_KEYS = { href: "file", url: "link", text: "text", row: "row", selector: "selector" };

/** @type {Record<string, [argument: string, itemKey: string] | undefined>} */
const ITEM_USES = {
  download: ["href", "href"],
  goto: ["url", "url"],
  click: ["selector", "selector"],
};

/** @param {Doc} loop */
const itemName = (loop) => (typeof loop.as === "string" && loop.as ? loop.as : "item");

/**
 * A new step. In a For each, one that can act on the loop's item does.
 * @param {string} op
 * @param {Doc[]} loops The loops around it, the innermost last.
 * @returns {Doc}
 */
export function newStep(op, loops) {
  const [loop, use] = [loops.findLast(({ op }) => op === "for_each"), ITEM_USES[op]];
  if (op === "for_each") return { op, match: {} };
  return loop && use ? { op, [use[0]]: `\${${itemName(loop)}.${use[1]}}` } : { op };
}

/**
 * @param {Doc} loop
 * @returns {Variable[]}
 */
function ofLoop(loop) {
  if (loop.op === "paginate") return [["Page number", "page"]];
  const item = itemName(loop);
  const owner = item === "item" ? "Item" : item;
  return Object.entries(ITEM_KEYS).map(([key, name]) => [`${owner}'s ${name}`, `${item}.${key}`]);
}

/**
 * What is known at a step: the values of its loops, the inputs, and what earlier steps have set.
 * @param {Doc} doc
 * @param {Doc[]} loops
 * @param {Doc} step
 * @returns {Variable[]}
 */
function known(doc, loops, step) {
  const blocks = [doc.steps, ...loops.map((loop) => loop.body)];
  /** @type {unknown[]} */
  const earlier = [...loops, step].flatMap((own, at) =>
    blocks[at].slice(0, blocks[at].indexOf(own)),
  );
  const made = earlier.filter(isObject).map((other) => other.var ?? other.into);
  const names = new Set([...Object.keys(isObject(doc.inputs) ? doc.inputs : {}), ...made]);
  const named = [...names].filter((name) => typeof name === "string");
  return [
    ...loops.toReversed().flatMap(ofLoop),
    ...named.map((name) => /** @type {Variable} */ ([name, name])),
  ];
}

/**
 * Buttons that put a reference into the field of `form` that was last used, or else into its first.
 * @param {HTMLElement} form
 * @param {Doc} doc
 * @param {Doc[]} loops
 * @param {Doc} step
 */
export function inserters(form, doc, loops, step) {
  const element = h("div", { className: "inserters", role: "group", ariaLabel: "Insert a value" });
  /** @type {HTMLInputElement | undefined} */
  let used;
  let shown = "";
  form.addEventListener("focusin", ({ target }) => {
    if (target instanceof HTMLInputElement && target.type === "text") used = target;
  });
  /** @param {string} reference */
  const insert = (reference) => {
    const first = [...form.querySelectorAll("input")].find(({ type }) => type === "text");
    const input = used?.isConnected ? used : first;
    if (!input) return;
    const end = input.value.length;
    const range = input === used ? [input.selectionStart, input.selectionEnd] : [];
    input.setRangeText(`\${${reference}}`, range[0] ?? end, range[1] ?? end, "end");
    input.dispatchEvent(new Event("input"));
    input.focus();
  };
  /** @param {Variable} variable */
  const inserter = ([name, reference]) =>
    h("button", { className: "badge info", onclick: () => insert(reference) }, name);
  const refresh = () => {
    const variables = known(doc, loops, step);
    element.hidden = variables.length === 0;
    if (String(variables) === shown) return;
    shown = String(variables);
    element.replaceChildren(h("span", "help", "Insert"), ...variables.map(inserter));
  };
  refresh();
  return { element, refresh };
}
