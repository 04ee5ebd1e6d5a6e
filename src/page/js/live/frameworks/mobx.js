// MobX 6 and later. A production build may rename its private fields, so they are found by what they hold.

/** The identity of the store that lists what components observe in objects that were not found. */
const MOBX_OBSERVED = {};

/** The most observable objects that are listed as stores. Each row of a list may be one. */
const MOST_MOBX_STORES = 10;

/** @type {WeakMap<Survey, Set<any>>} The boxes that components read. */
const mobxObserved = new WeakMap();

/**
 * @param {object} value
 * @returns {any} What MobX keeps about an observable object, array, map or set.
 */
function mobxAdministration(value) {
  return symbolProperty(value, "mobx administration");
}

/**
 * @param {object} value
 * @returns {Map<PropertyKey, any> | undefined} An observable object's boxes, by field.
 */
function mobxFields(value) {
  const administration = mobxAdministration(value);
  return administration && Object.values(administration).find((field) => field instanceof Map);
}

/**
 * @param {any} box
 * @returns {{value: unknown} | undefined}
 */
function mobxBoxContent(box) {
  if (hasMethods(box, "derivation", "get")) return { value: UNCALLED_GETTER };
  return hasMethods(box, "raw", "reportObserved") ? { value: box.raw() } : undefined;
}

/**
 * @param {Survey} survey
 * @returns {object[]}
 */
function mobxStores({ stores }) {
  return [...stores.values()].filter(({ kind }) => kind === "mobx").map(({ identity }) => identity);
}

/**
 * @param {any} value
 * @param {Survey} survey
 */
function noteMobx(value, survey) {
  if (!mobxFields(value)) return;
  // The parts of a store are passed around as props too, and are not stores of their own.
  const holds = (/** @type {unknown} */ field) => field === value || (Array.isArray(field) && field.includes(value));
  const known = mobxStores(survey);
  if (known.length >= MOST_MOBX_STORES || known.some((store) => Object.values(fieldValues(store)).some(holds))) return;
  const name = dataProperty(dataProperty(value, "constructor"), "name");
  survey.stores.set(value, { kind: "mobx", name: name === "Object" ? undefined : name, identity: value, state: () => value });
}

/**
 * Notes the boxes that an `observer` component read. They do not lead to their objects, and are all that can be had of a
 * store that components import. Only a development build names them, and an unnamed value could not be masked by its name.
 * @param {any} reaction
 * @param {Survey} survey
 */
function noteMobxReaction(reaction, survey) {
  if (!hasMethods(reaction, "track", "dispose")) return;
  const observed = mobxObserved.get(survey) ?? new Set();
  mobxObserved.set(survey, observed);
  const known = mobxStores(survey).map(mobxFields);
  const sources = new Set([reaction]);
  for (const source of sources) {
    for (const inner of source.observing_ ?? []) sources.add(inner);
    // A name is like "Cart@1.total". One with brackets is that of a row, and a question mark asks whether a key exists.
    const field = /^(?!Observable\w+\.)[^[?]+\.([^.[?]+)$/.exec(source.name_ ?? "")?.[1];
    if (field && hasMethods(source, "raw") && !known.some((boxes) => boxes?.get(field) === source)) observed.add(source);
  }
  const state = () => Object.fromEntries([...observed].map((box) => [box.name_.replace(/^ObservableObject@\d+\.|@\d+/g, ""), box.raw()]));
  if (observed.size > 0) survey.stores.set(MOBX_OBSERVED, { kind: "mobx", name: "observed", identity: MOBX_OBSERVED, state });
}
