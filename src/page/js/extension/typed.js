// Keeping what a person types out of what the extension records.

/** A shorter text matches too much to be hidden, and tells nothing. */
const SHORTEST_TYPED = 3;

const typing = {
  /** @type {Map<Element, string>} What each field of this page was last given. */
  values: new Map(),
  /** @type {Set<string>} The texts that the page had before anything was typed. */
  known: new Set(),
  path: location.pathname,
};

/** @param {Event} event */
function noteTyping(event) {
  const field = /** @type {HTMLInputElement} */ (event.composedPath()[0]);
  if (!(event instanceof InputEvent)) return; // A box was ticked, or an option chosen.
  const value = squash(field.isContentEditable ? field.innerText : field.value);
  if (value.length >= SHORTEST_TYPED) typing.values.set(field, value);
}

/** @returns {string[]} What has been typed on this page, less passwords. */
function typedValues() {
  return [...typing.values].filter(([field]) => !isPrivate(field)).map(([, value]) => value);
}

/**
 * @param {any} seen An observation.
 * @returns {object} It without the values of fields, and with `…` wherever the page repeats what was typed.
 */
function withoutTyping(seen) {
  const values = [...typing.values.values()].sort((one, other) => other.length - one.length);
  const hide = (/** @type {string} */ key, /** @type {unknown} */ text) => {
    if (typeof text !== "string" || key === "url" || typing.known.has(text)) return text;
    if (values.length === 0) typing.known.add(text);
    // A long text is cut, or shown a paragraph at a time.
    const isPart = text.length > 15 && values.some((value) => value.includes(text.replace(/…$/, "")));
    return isPart ? "…" : values.reduce((rest, value) => rest.replaceAll(value, "…").replaceAll(encodeURIComponent(value), "…"), text);
  };
  const blocks = seen.blocks?.filter((/** @type {Block} */ block) => !block.typed);
  return JSON.parse(JSON.stringify({ ...seen, blocks }, hide));
}

/** Starts afresh if an app's router has gone to another page, which shows the app's own data. */
function forgetTypingOfLastPage() {
  if (typing.path === location.pathname) return;
  typing.path = location.pathname;
  typing.known.clear();
  for (const field of typing.values.keys()) if (!field.isConnected) typing.values.delete(field);
}
