// What the panel's parts share.

/**
 * @param {string} id
 * @returns {HTMLInputElement}
 */
export function byId(id) {
  return /** @type {HTMLInputElement} */ (document.getElementById(id));
}

/**
 * Makes an element. A text stays text.
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Partial<HTMLElementTagNameMap[T]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[T]}
 */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/**
 * Runs one of the background script's `COMMANDS`.
 * @param {string} name
 * @param {object} [argument]
 * @returns {Promise<any>}
 */
export async function command(name, argument) {
  const { result, error } = await chrome.runtime.sendMessage({ command: name, ...argument });
  if (error) throw new Error(error);
  return result;
}

/**
 * @param {unknown} error
 * @returns {string} Its message as a sentence.
 */
export function sentence(error) {
  const text = error instanceof Error ? error.message : String(error);
  return text.replace(/^(?!pwg)./, (first) => first.toUpperCase()).replace(/[^.]$/, "$&.");
}
