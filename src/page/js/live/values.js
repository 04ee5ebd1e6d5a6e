// An app's own values as plain data of a bounded size.

const MOST_KEYS = 30;
const MOST_ITEMS = 10;
const LONGEST_STRING = 200;

/**
 * @param {any} value
 * @param {number} depth How many more levels are read.
 * @returns {unknown} What is left out is marked with "…".
 */
function plainData(value, depth) {
  if (typeof value === "string") return shorten(value.toWellFormed(), LONGEST_STRING);
  if (typeof value === "function") return "ƒ";
  if (typeof value === "bigint" || typeof value === "symbol") return String(value);
  if (value === null || typeof value !== "object") return value ?? null;
  try {
    if (value instanceof Node) return `<${value.nodeName.toLowerCase()}>`;
    if (value instanceof Date) return value.toJSON();
    if (value.$$typeof || value.__v_isVNode) return "<element>";
    if (value.__v_isRef) return depth > 0 ? plainData(value.value, depth - 1) : "…";
    if (Array.isArray(value) || value instanceof Set || value instanceof Map) {
      const items = Array.isArray(value) ? value : [...value];
      const kept = depth > 0 ? items.slice(0, MOST_ITEMS).map((item) => plainData(item, depth - 1)) : [];
      return items.length > kept.length ? [...kept, `… ${items.length - kept.length} more`] : kept;
    }
    const keys = Object.keys(value);
    const kept = keys.slice(0, depth > 0 ? MOST_KEYS : 0).map((key) => [key.toWellFormed(), plainData(value[key], depth - 1)]);
    return Object.fromEntries(keys.length > kept.length ? [...kept, ["…", `${keys.length - kept.length} more`]] : kept);
  } catch {
    return "(unreadable)"; // A getter threw, or the object is cross-origin.
  }
}

/**
 * @param {object | null | undefined} values
 * @param {number} depth
 * @returns {unknown} The entries other than `children`, functions and undefined values, if there are any.
 */
function dataAmong(values, depth) {
  const isData = (/** @type {[string, unknown]} */ [key, value]) => key !== "children" && typeof value !== "function" && value !== undefined;
  const entries = Object.entries(values ?? {}).filter(isData);
  return entries.length > 0 ? plainData(Object.fromEntries(entries), depth) : undefined;
}
