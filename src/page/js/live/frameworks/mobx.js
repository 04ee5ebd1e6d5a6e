// MobX 6 and later. A production build renames its private fields, so they are found by what they hold.

/** The identity of the store that lists what components observe in objects that were not found. */
const MOBX_OBSERVED = {};

/** @type {WeakMap<Survey, Set<any>>} The observable values that components read. */
const mobxObserved = new WeakMap();

/**
 * @param {object} value
 * @returns {Map<PropertyKey, any> | undefined} An observable object's boxes, by field.
 */
function mobxFields(value) {
  const administration = symbolProperty(value, "mobx administration");
  if (!dataProperty(administration, "isMobXObservableObjectAdministration")) return undefined;
  return Object.values(administration).find((field) => field instanceof Map);
}

/**
 * @param {any} box
 * @returns {{value: unknown} | undefined}
 */
function mobxBoxContent(box) {
  if (dataProperty(box, "isMobXComputedValue")) return { value: UNCALLED_GETTER };
  return dataProperty(box, "isMobXObservableValue") ? { value: box.raw() } : undefined;
}

/**
 * @param {any} value
 * @param {Survey} survey
 */
function noteMobx(value, { stores }) {
  if (!mobxFields(value)) return;
  // The rows of a list are passed around as props too, and are not stores of their own.
  const holds = (/** @type {unknown} */ field) => field === value || (Array.isArray(field) && field.includes(value));
  const known = [...stores.values()].filter(({ kind }) => kind === "mobx");
  if (known.length >= MOST_ITEMS || known.some(({ identity }) => Object.values(fieldValues(identity)).some(holds))) return;
  const { name } = dataProperty(value, "constructor") ?? {};
  stores.set(value, { kind: "mobx", name: name === "Object" ? undefined : name, identity: value, state: () => value });
}

/**
 * Notes the values that an `observer` component read. They do not lead to their objects, and are all that can be had of a
 * store that components import.
 * @param {any} reaction
 * @param {Survey} survey
 */
function noteMobxReaction(reaction, survey) {
  if (!dataProperty(reaction, "isMobXReaction")) return;
  const observed = mobxObserved.get(survey) ?? new Set();
  mobxObserved.set(survey, observed);
  const inStores = new Set([...survey.stores.values()].flatMap(({ identity }) => [...(mobxFields(identity)?.values() ?? [])]));
  const sources = new Set([reaction]);
  for (const source of sources) {
    // The first list of a reaction or a computed value is what it observes.
    if (!dataProperty(source, "isMobXObservableValue")) Object.values(source).find(Array.isArray)?.forEach((inner) => sources.add(inner));
    else if (!inStores.has(source)) observed.add(source);
  }
  const state = () => {
    // In development a value's name is like "Cart@1.total". In production it has none, so nothing says whether it is a secret.
    const named = [...observed].filter((box) => /@\d+\..*[^?]$/.test(box.name_ ?? ""));
    return Object.fromEntries(named.map((box) => [box.name_.replace(/@\d+/, ""), box.raw()]));
  };
  if (!survey.stores.has(MOBX_OBSERVED) && Object.keys(state()).length > 0) survey.stores.set(MOBX_OBSERVED, { kind: "mobx", name: "observed", identity: MOBX_OBSERVED, state });
}
