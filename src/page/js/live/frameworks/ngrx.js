// NgRx's Store and its signal stores.

/**
 * @param {any} store
 * @param {Survey} survey
 */
function noteNgrx(store, { stores }) {
  const actions = dataProperty(store, "actionsObserver");
  if (actions && hasMethods(store, "dispatch", "select") && hasMethods(store.source, "getValue")) {
    /** @type {Store["subscribe"]} */
    const subscribe = (listener) => {
      // A new subscriber is at once given the current state, which is no change.
      let last = store.source.getValue();
      const subscription = store.source.subscribe((/** @type {unknown} */ state) => {
        if (state !== last) listener(actions.getValue().type);
        last = state;
      });
      return () => subscription.unsubscribe();
    };
    stores.set(store, { kind: "ngrx", identity: store, state: () => store.source.getValue(), subscribe });
  }
  // This is one signal before version 20, and then a signal for each key.
  const source = symbolProperty(store, "STATE_SOURCE");
  if (source) stores.set(store, { kind: "ngrx-signals", identity: store, state: () => (typeof source === "function" ? unboxed(source) : fieldValues(source)) });
}
