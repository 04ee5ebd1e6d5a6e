// An app's own values as plain data of a bounded size. The app's getters are never called.

const MOST_KEYS = 30;
const MOST_ITEMS = 10;
const LONGEST_STRING = 200;
/** The most values that are read within one. Objects that refer to each other would give millions. */
const MOST_NESTED = 10000;

/** Stands for a value that only the app's own code could give. */
const UNCALLED_GETTER = "(getter)";
const NOT_COMPUTED = "(not computed)";

/**
 * @param {unknown} value
 * @returns {value is Record<PropertyKey, any>}
 */
function isObject(value) {
  return typeof value === "object" && value !== null;
}

/**
 * Reads a data property, own or inherited. It calls no getter, and no `get` trap of a proxy.
 * @param {any} owner
 * @param {PropertyKey} key
 * @returns {any}
 */
function dataProperty(owner, key) {
  if ((!isObject(owner) && typeof owner !== "function") || !(key in owner)) return undefined;
  for (let holder = owner; holder; holder = Object.getPrototypeOf(holder)) {
    const property = Object.getOwnPropertyDescriptor(holder, key);
    if (property) return property.value;
  }
  return undefined;
}

/**
 * @param {object} owner
 * @param {string} description Of a library's private symbol.
 * @returns {any} The own data property with that symbol.
 */
function symbolProperty(owner, description) {
  const symbol = Object.getOwnPropertySymbols(owner).find((one) => one.description === description);
  return symbol && dataProperty(owner, symbol);
}

/**
 * @param {unknown} owner
 * @param {...string} names
 * @returns {boolean}
 */
function hasMethods(owner, ...names) {
  return names.every((name) => typeof dataProperty(owner, name) === "function");
}

/**
 * @param {any} value
 * @returns {any} What a ref, a signal or an observable box holds, or else the value itself. A computed one gives
 *   its last result.
 */
function unboxed(value) {
  if (!isObject(value) && typeof value !== "function") return value;
  const box = vueRefContent(value) ?? angularSignalContent(value) ?? preactSignalContent(value) ?? mobxBoxContent(value);
  return box ? box.value : value;
}

/**
 * @param {any} owner
 * @param {string} key
 * @returns {unknown} An own property's value, unboxed.
 */
function fieldValue(owner, key) {
  const property = Object.getOwnPropertyDescriptor(owner, key);
  if (!property?.get) return unboxed(property?.value);
  // Vue 2 and MobX turn plain fields into getters.
  if (dataProperty(owner, "__ob__")) return unboxed(owner[key]);
  const observable = mobxFields(owner)?.get(key);
  return observable ? unboxed(observable) : UNCALLED_GETTER;
}

/**
 * @param {any} value
 * @returns {unknown[] | undefined} The items of an array, a set or a map.
 */
function collectionItems(value) {
  if (Array.isArray(value)) return value;
  const isCollection = value instanceof Set || value instanceof Map || (mobxAdministration(value) && hasMethods(value, "has", "entries", "replace"));
  return isCollection ? [...value] : undefined;
}

/**
 * @param {any} boxed
 * @param {number} depth How many more levels are read.
 * @param {{left: number}} [budget] How many more values are read.
 * @returns {unknown} What is left out is marked with "…".
 */
function plainData(boxed, depth, budget = { left: MOST_NESTED }) {
  const goesDeeper = budget.left-- > 0 && depth > 0;
  try {
    const value = unboxed(boxed);
    if (typeof value === "string") return shorten(value.toWellFormed(), LONGEST_STRING);
    if (typeof value === "function") return "ƒ";
    if (typeof value === "bigint" || typeof value === "symbol") return String(value);
    if (!isObject(value)) return value ?? null;
    if (value instanceof Node) return `<${value.nodeName.toLowerCase()}>`;
    if (value instanceof Date) return value.toJSON();
    if (dataProperty(value, "$$typeof") || dataProperty(value, "__v_isVNode") || isPreactNode(value)) return "<element>";
    const items = collectionItems(value);
    if (items) {
      const kept = goesDeeper ? items.slice(0, MOST_ITEMS).map((item) => plainData(item, depth - 1, budget)) : [];
      return items.length > kept.length ? [...kept, `… ${items.length - kept.length} more`] : kept;
    }
    const keys = Object.keys(value);
    const kept = keys.slice(0, goesDeeper ? MOST_KEYS : 0).map((key) => [key.toWellFormed(), plainData(fieldValue(value, key), depth - 1, budget)]);
    return Object.fromEntries(keys.length > kept.length ? [...kept, ["…", `${keys.length - kept.length} more`]] : kept);
  } catch {
    return "(unreadable)"; // A proxy threw, or the object is cross-origin.
  }
}

/**
 * @param {unknown} owner
 * @returns {Record<string, unknown>} Its own enumerable properties, as `fieldValue` reads them.
 */
function fieldValues(owner) {
  return isObject(owner) ? Object.fromEntries(Object.keys(owner).map((key) => [key, fieldValue(owner, key)])) : {};
}

/**
 * @param {unknown} values
 * @param {number} depth
 * @returns {unknown} The entries other than `children`, functions and undefined values, if there are any.
 */
function dataAmong(values, depth) {
  const isData = (/** @type {[string, unknown]} */ [key, value]) => key !== "children" && typeof value !== "function" && value !== undefined;
  const entries = Object.entries(fieldValues(values)).filter(isData);
  return entries.length > 0 ? plainData(Object.fromEntries(entries), depth) : undefined;
}
