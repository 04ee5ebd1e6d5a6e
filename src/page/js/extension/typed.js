// Keeping what a person types out of what the extension records.

/** A shorter text matches too much to be hidden, and tells nothing. */
const SHORTEST_TYPED = 3;

/** The keys of an observation whose values are no text of the page. */
const STRUCTURAL_KEYS = new Set(["url", "kind", "role", "gesture", "method", "language", "shape", "css", "selector"]);

const typing = {
  /** @type {Map<Element, string>} What each field of this page was last given. */
  values: new Map(),
  /** @type {Set<string>} What those fields were given before that. */
  earlier: new Set(),
  /** @type {Set<string>} The values that the extension has been told. */
  told: new Set(),
  /** @type {Set<string>} The texts that the page had before anything was typed. */
  known: new Set(),
  path: location.pathname,
};

/** @param {Event} event */
function noteTyping(event) {
  if (!("inputType" in event)) return; // A box was ticked, or an option chosen.
  const field = /** @type {HTMLInputElement} */ (event.composedPath()[0]);
  const [value, last] = [squash(field.isContentEditable ? field.innerText : field.value), typing.values.get(field)];
  if (value.length < SHORTEST_TYPED) return;
  if (last && !isPrivate(field) && !value.startsWith(last) && !last.startsWith(value)) typing.earlier.add(last);
  typing.values.set(field, value);
}

function watchTyping() {
  addEventListener("input", noteTyping, true);
  // The window loses the focus when a frame gets it, as an editor's does.
  addEventListener("blur", () => native.setTimeout(() => Reflect.get(document.activeElement ?? {}, "contentDocument")?.addEventListener("input", noteTyping, true)));
}

/** @returns {string[]} What has been typed since the last call, less passwords. */
function takeNewlyTyped() {
  const values = [...typing.values].filter(([field, value]) => !isPrivate(field) && !typing.told.has(value)).map(([, value]) => value);
  for (const value of values) typing.told.add(value);
  return values;
}

/**
 * @param {any} seen An observation.
 * @returns {object} It without the values of fields, and with `…` wherever the page repeats what was typed.
 */
function withoutTyping(seen) {
  const values = [...typing.values.values(), ...typing.earlier].sort((one, other) => other.length - one.length);
  const masked = (/** @type {string} */ text) => values.reduce((rest, value) => rest.replaceAll(value, "…"), text);
  const isInUrl = (/** @type {string} */ url) => {
    const decoded = [...new URLSearchParams(url.replace(location.origin, ""))].flat().join(" ").toLowerCase();
    return values.some((value) => decoded.includes(value.toLowerCase()));
  };
  const hide = (/** @type {string} */ key, /** @type {unknown} */ text) => {
    if (typeof text !== "string" || STRUCTURAL_KEYS.has(key) || typing.known.has(text)) return text;
    if (values.length === 0) typing.known.add(text);
    if (key === "href") return isInUrl(text) ? "about:blank" : text;
    // A long text is cut, or shown a paragraph at a time.
    return text.length > 15 && values.some((value) => value.includes(text.replace(/…$/, ""))) ? "…" : masked(text);
  };
  const blocks = seen.blocks?.filter((/** @type {Block} */ block) => !block.typed);
  return JSON.parse(JSON.stringify({ ...seen, blocks }, hide));
}

/** Starts afresh if an app's router has gone to another page, which shows the app's own data. */
function forgetTypingOfLastPage() {
  if (typing.path === location.pathname) return;
  typing.path = location.pathname;
  typing.earlier.clear();
  for (const field of typing.values.keys()) if (!field.isConnected) typing.values.delete(field);
  if (typing.values.size === 0) typing.known.clear();
}
