// A few values from the page's stores that tell its states apart, such as how many items a cart has.

/** How many are offered. The session drops those that are secret, and shows fewer. */
const MOST_KEY_VALUES = 24;

/** A longer text is left out, not shortened, because a part of a secret could not be masked. */
const LONGEST_KEY_VALUE = 24;
const LONGEST_KEY_NAME = 40;

/**
 * @param {unknown} boxed
 * @param {string[]} path
 * @param {number} depth How many more levels of objects are read.
 * @returns {{path: string[], count?: number, value?: unknown}[]} The lengths of lists, and small scalars.
 */
function keyValuesIn(boxed, path, depth) {
  const value = unboxed(boxed);
  if (!isObject(value)) {
    const isShortText = typeof value === "string" && value !== "" && value.length <= LONGEST_KEY_VALUE && value !== UNCALLED_GETTER && value !== NOT_COMPUTED;
    const isSmall = isShortText || typeof value === "boolean" || (typeof value === "number" && Math.abs(value) < 1e6);
    return isSmall ? [{ path, value: plainData(value, 0) }] : [];
  }
  const items = collectionItems(value);
  if (items) return [{ path, count: items.length }];
  if (depth === 0 || value instanceof Node) return [];
  // Keys that start with a mark or a digit are private, or the ids of records.
  const keys = Object.keys(value).filter((key) => /^\p{L}[\p{L}\d_.-]*$/u.test(key) && key.length <= LONGEST_KEY_NAME);
  return keys.slice(0, MOST_KEYS).flatMap((key) => keyValuesIn(fieldValue(value, key), [...path, key], depth - 1));
}

/**
 * @returns {object[]} As `live::see::frameworks` reads them. First come those that the page's address, title or
 *   heading names, then lists that have items, then the rest, with the least nested first. An empty list or a
 *   flag that is off is given only if it is so named.
 */
function readKeyValues() {
  const found = findStores().flatMap(({ name, kind, state, summary }) => {
    try {
      // The name of a MobX store is that of its class, which may be minified.
      const path = typeof name === "string" && name.length <= LONGEST_KEY_NAME && kind !== "mobx" ? [name.toWellFormed()] : [];
      return keyValuesIn((summary ?? state)(), path, 2).filter((one) => one.path.length > 0);
    } catch {
      return [];
    }
  });
  if (found.length === 0) return [];
  const words = new Set(`${location.pathname} ${location.hash} ${document.title} ${document.querySelector("h1")?.textContent ?? ""}`.toLowerCase().split(/[^\p{L}]+/u));
  const isNamed = (/** @type {string[]} */ path) => path.some((key) => words.has(key.toLowerCase()));
  const rank = (/** @type {(typeof found)[0]} */ { path, count }) => (isNamed(path) ? 0 : 20) + (count ? 0 : 10) + path.length;
  const telling = found.filter(({ path, count, value }) => isNamed(path) || (count !== 0 && value !== false));
  return telling.sort((one, other) => rank(one) - rank(other)).slice(0, MOST_KEY_VALUES);
}
