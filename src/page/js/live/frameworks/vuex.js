// Vuex 3 and 4.

/**
 * @param {any} store
 * @param {Survey} survey
 */
function noteVuex(store, { stores }) {
  if (!hasMethods(store, "commit", "subscribe", "replaceState")) return;
  /** @type {Store["subscribe"]} */
  const subscribe = (listener) => store.subscribe((/** @type {{type: string}} */ mutation) => listener(mutation.type));
  stores.set(store, { kind: "vuex", identity: store, state: () => store.state, subscribe });
}
