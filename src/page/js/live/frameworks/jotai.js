// Jotai. A store cannot list its atoms, and asking it for one may run the app's code. So atoms are read from the
// hooks of the components that use them.

/** @type {WeakMap<Store, Map<string, () => unknown>>} The functions that give each atom's value, by the atom's name. */
const jotaiAtoms = new WeakMap();

/**
 * @param {unknown} held
 * @returns {held is [unknown, object, any]} Whether a hook holds an atom's value, its store and the atom.
 */
function isJotaiHookState(held) {
  return Array.isArray(held) && held.length >= 3 && hasMethods(held[1], "get", "set", "sub") && hasMethods(held[2], "read");
}

/**
 * @param {[unknown, object, any]} held
 * @param {() => unknown} value
 * @param {Survey} survey
 */
function noteJotaiAtom([, identity, atom], value, { stores }) {
  const known = stores.get(identity);
  const atoms = (known && jotaiAtoms.get(known)) ?? new Map();
  // Jotai's `toString` gives a key such as "atom3".
  atoms.set(String(atom.debugLabel ?? atom), value);
  if (known) return;
  const entries = () => [...atoms].map(([name, read]) => [name, read()]);
  // A value without a label would say nothing, and might be a secret.
  const summary = () => Object.fromEntries(entries().filter(([name]) => !/^atom\d+$/.test(name)));
  const store = { kind: "jotai", identity, state: () => Object.fromEntries(entries()), summary };
  jotaiAtoms.set(store, atoms);
  stores.set(identity, store);
}
