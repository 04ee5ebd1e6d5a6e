// DOM helpers. Strings always become text nodes, so a crawled page cannot inject markup.

/** @typedef {Node | string | number | null | undefined | false} Leaf */
/** @typedef {Leaf | Leaf[] | Leaf[][]} Child */

/** @param {Child[]} children */
function nodes(children) {
  const present = children.flat(2).filter((child) => child != null && child !== false);
  return present.map((child) => (child instanceof Node ? child : String(child)));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]> | string} properties A string is the class.
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function h(tag, properties, ...children) {
  const made = document.createElement(tag);
  made.append(...nodes(children));
  if (typeof properties !== "string") return Object.assign(made, properties);
  if (properties) made.className = properties;
  return made;
}

/**
 * @param {Element} parent
 * @param {Child[]} children
 */
export function fill(parent, ...children) {
  parent.replaceChildren(...nodes(children));
}

let ids = 0;

export function newId() {
  return `part-${++ids}`;
}

/**
 * Returns a function that runs `work` once calls to it have paused. Aborting cancels a pending run.
 * @param {() => void} work
 * @param {AbortSignal} signal
 */
export function debounced(work, signal, milliseconds = 220) {
  let timer = 0;
  const cancel = () => clearTimeout(timer);
  signal.addEventListener("abort", cancel);
  const soon = () => {
    cancel();
    timer = setTimeout(work, milliseconds);
  };
  return Object.assign(soon, { cancel });
}

/**
 * Makes the browser download `content` as a file.
 * @param {string} name
 * @param {Blob} content
 */
export function saveFile(name, content) {
  const href = URL.createObjectURL(content);
  h("a", { href, download: name.replace(/[^\p{L}\p{N}._-]+/gu, "-") }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
