// Redux and Zustand, whose stores have nearly the same methods.

/**
 * @param {any} store
 * @param {Survey} survey
 */
function noteRedux(store, { stores }) {
  if (!hasMethods(store, "getState", "subscribe") || stores.has(store.getState)) return;
  const kind = hasMethods(store, "dispatch") ? "redux" : hasMethods(store, "setState") ? "zustand" : undefined;
  // A Zustand hook has the same methods as its store, so a method is the key. Neither library names the action to a listener.
  if (kind) stores.set(store.getState, { kind, identity: store, state: () => store.getState(), subscribe: (listener) => store.subscribe(() => listener()) });
}
