// IndexedDB: reading what may be part of a login, and putting it back.
// Databases and values have the form that they have in Playwright's storageState files.

/**
 * @typedef {{keyPath?: string, keyPathArray?: string[]}} KeyPath
 * @typedef {{key?: any, keyEncoded?: any, value?: any, valueEncoded?: any}} SavedRecord
 * @typedef {KeyPath & {name: string, unique: boolean, multiEntry: boolean}} SavedIndex
 * @typedef {KeyPath & {name: string, autoIncrement: boolean, indexes: SavedIndex[], records: SavedRecord[]}} SavedStore
 * @typedef {{name: string, version: number, stores: SavedStore[]}} SavedDatabase
 */

/** A session storage key that is set once the databases have been restored. */
const DATABASES_MARK = "pwg:databases";

/** An object store with more records than this holds an app's data, and is not read. */
const MOST_SAVED_RECORDS = 200;

/** The longest record that is read, in characters of JSON. */
const LONGEST_SAVED_RECORD = 1 << 18;

/** How deeply a record may nest. Its encoding is three times as deep, and a JSON parser has limits. */
const DEEPEST_SAVED_VALUE = 30;

/** How long, in ms, a database may take to be read. One that is being upgraded does not open. */
const DATABASE_WAIT = 3000;

/** @type {Record<string, any>} */
const TYPED_ARRAYS = {
  ...{ i8: Int8Array, ui8: Uint8Array, ui8c: Uint8ClampedArray, i16: Int16Array, ui16: Uint16Array, i32: Int32Array },
  ...{ ui32: Uint32Array, f32: Float32Array, f64: Float64Array, bi64: BigInt64Array, bui64: BigUint64Array },
};

/** @type {Map<string, unknown>} The values that JSON lacks, by name. */
const NAMED_VALUES = new Map(Object.entries({ undefined, null: null, NaN, Infinity, "-Infinity": -Infinity, "-0": -0 }));

/**
 * Encodes a value as JSON. It throws for what a script cannot copy, such as a CryptoKey or a Blob.
 * @param {any} value
 * @param {Map<object, number>} ids The objects that have been encoded so far.
 * @param {number} depth
 * @returns {unknown}
 */
function encodeValue(value, ids, depth) {
  if (depth > DEEPEST_SAVED_VALUE) throw new RangeError("too deep");
  const inner = (/** @type {unknown} */ part) => encodeValue(part, ids, depth + 1);
  const base64 = (/** @type {Uint8Array} */ bytes) => btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  for (const [v, named] of NAMED_VALUES) if (Object.is(value, named)) return { v };
  if (typeof value === "bigint") return { bi: String(value) };
  if (typeof value === "string" && !value.isWellFormed()) throw new TypeError("not Unicode");
  if (typeof value !== "object") return value;
  if (value instanceof Date) return { d: value.toJSON() };
  if (value instanceof RegExp) return { r: { p: inner(value.source), f: value.flags } };
  if (value.byteLength > LONGEST_SAVED_RECORD) throw new RangeError("too long");
  if (value instanceof ArrayBuffer) return { ab: { b: base64(new Uint8Array(value)) } };
  const k = Object.keys(TYPED_ARRAYS).find((kind) => value instanceof TYPED_ARRAYS[kind]);
  if (k) return { ta: { b: base64(new Uint8Array(value.buffer, value.byteOffset, value.byteLength)), k } };
  if (ids.has(value)) return { ref: ids.get(value) };
  const id = ids.size + 1;
  ids.set(value, id);
  const pair = (/** @type {[unknown, unknown]} */ [key, item]) => ({ k: inner(key), v: inner(item) });
  if (Array.isArray(value)) return { a: Array.from(value, inner), id };
  if (value instanceof Set) return { s: [...value].map(inner), id };
  if (value instanceof Map) return { m: [...value].map(pair), id };
  if (Object.getPrototypeOf(value) === Object.prototype) return { o: Object.entries(value).map(pair), id };
  throw new TypeError("cannot be copied");
}

/**
 * The reverse of `encodeValue`.
 * @param {any} code
 * @param {Map<number, unknown>} objects The objects that have been decoded so far, by id.
 * @returns {any}
 */
function decodeValue(code, objects) {
  if (typeof code !== "object" || code === null) return code;
  const inner = (/** @type {unknown} */ part) => decodeValue(part, objects);
  const buffer = (/** @type {string} */ base64) => Uint8Array.from(atob(base64), (char) => char.charCodeAt(0)).buffer;
  if ("v" in code) return NAMED_VALUES.get(code.v);
  if ("ref" in code) return objects.get(code.ref);
  if ("bi" in code) return BigInt(code.bi);
  if ("d" in code) return new Date(code.d ?? NaN);
  if ("r" in code) return new RegExp(code.r.p, code.r.f);
  if ("ab" in code) return buffer(code.ab.b);
  if ("ta" in code) return new TYPED_ARRAYS[code.ta.k](buffer(code.ta.b));
  /** @type {any} */
  const value = code.a ? [] : code.s ? new Set() : code.m ? new Map() : {};
  objects.set(code.id, value);
  for (const item of code.a ?? []) value.push(inner(item));
  for (const item of code.s ?? []) value.add(inner(item));
  for (const { k, v } of code.m ?? []) value.set(inner(k), inner(v));
  for (const { k, v } of code.o ?? []) if (k !== "__proto__") value[k] = inner(v);
  return value;
}

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/**
 * @param {IDBObjectStore} store
 * @returns {Promise<SavedStore>}
 */
async function readObjectStore(store) {
  /** @type {(path: string | string[] | null) => KeyPath} */
  const keyPathOf = (path) => (typeof path === "string" ? { keyPath: path } : path ? { keyPathArray: [...path] } : {});
  const indexes = Array.from(store.indexNames, (name) => {
    const { keyPath, unique, multiEntry } = store.index(name);
    return { name, unique, multiEntry, ...keyPathOf(keyPath) };
  });
  const isSmall = (await resultOf(store.count())) <= MOST_SAVED_RECORDS;
  const [keys, values] = isSmall ? await Promise.all([resultOf(store.getAllKeys()), resultOf(store.getAll())]) : [[], []];
  const records = values.flatMap((value, at) => {
    try {
      const keyEncoded = store.keyPath === null ? encodeValue(keys[at], new Map(), 0) : undefined;
      const record = { keyEncoded, valueEncoded: encodeValue(value, new Map(), 0) };
      return native.stringify(record).length > LONGEST_SAVED_RECORD ? [] : [record];
    } catch {
      return []; // The record cannot be saved.
    }
  });
  return { name: store.name, autoIncrement: store.autoIncrement, ...keyPathOf(store.keyPath), indexes, records };
}

/**
 * @param {string} name
 * @returns {Promise<SavedDatabase>}
 */
async function readDatabase(name) {
  const opening = indexedDB.open(name);
  // If the page has just deleted the database, opening it must not make an empty one.
  opening.onupgradeneeded = () => opening.transaction?.abort();
  const database = await resultOf(opening);
  try {
    const stores = Array.from(database.objectStoreNames, (store) => database.transaction(store).objectStore(store));
    return { name, version: database.version, stores: await Promise.all(stores.map(readObjectStore)) };
  } finally {
    database.close();
  }
}

/** @returns {Promise<SavedDatabase[]>} The origin's databases that can be read. */
async function readDatabases() {
  // In an empty tab, Chromium logs the refusal in the console even if it is caught.
  if (window.origin === "null") return [];
  try {
    const read = (/** @type {IDBDatabaseInfo} */ { name = "" }) => Promise.race([readDatabase(name).catch(() => {}), pause(DATABASE_WAIT)]);
    return (await Promise.all((await indexedDB.databases()).map(read))).flatMap((database) => database ?? []);
  } catch {
    return []; // The document may not use storage.
  }
}

/**
 * Creates a database if there is none of its name. A page's own request to open it waits for this one.
 * @param {SavedDatabase} saved
 * @returns {Promise<void>}
 */
async function restoreDatabase({ name, version, stores }) {
  const opening = indexedDB.open(name, version);
  opening.onupgradeneeded = ({ oldVersion }) => {
    if (oldVersion > 0) return opening.transaction?.abort();
    for (const saved of stores) {
      const store = opening.result.createObjectStore(saved.name, { keyPath: saved.keyPathArray ?? saved.keyPath, autoIncrement: saved.autoIncrement });
      for (const { name, keyPath = "", keyPathArray, unique, multiEntry } of saved.indexes) {
        store.createIndex(name, keyPathArray ?? keyPath, { unique, multiEntry });
      }
      for (const { key, keyEncoded, value, valueEncoded } of saved.records) {
        store.put(value ?? decodeValue(valueEncoded, new Map()), key ?? decodeValue(keyEncoded, new Map()));
      }
    }
  };
  (await resultOf(opening)).close();
}

/**
 * Restores a login's databases. It must be called before the page's scripts run. If the page leaves
 * before that is done, the next document tries again.
 * @param {Stored[]} saved
 */
async function restoreDatabases(saved) {
  if (window.top !== window) return;
  const databases = saved.find((stored) => stored.origin === location.origin)?.databases;
  try {
    if (!databases || sessionStorage.getItem(DATABASES_MARK)) return;
    await Promise.all(databases.map(restoreDatabase));
    sessionStorage.setItem(DATABASES_MARK, "1");
  } catch {
    // The document may not use storage, or has another version of a database.
  }
}
