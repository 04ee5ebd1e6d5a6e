// Pinia, for Vue 3 and Vue 2.

/**
 * @param {any} pinia
 * @param {Survey} survey
 */
function notePinia(pinia, { stores }) {
  const byName = dataProperty(pinia, "_s");
  if (!(byName instanceof Map) || !hasMethods(pinia, "install", "use")) return;
  for (const [name, store] of byName) {
    /** @type {Store["subscribe"]} */
    const subscribe = (listener) => {
      /** @type {string | undefined} The action that is running, or is waiting for a promise. */
      let action;
      const noteAction = (/** @type {any} */ call) => {
        action = call.name;
        for (const onEnd of [call.after, call.onError]) onEnd(() => void (action = undefined));
      };
      const stops = [store.$onAction(noteAction, true), store.$subscribe(() => listener(action), { detached: true, flush: "sync" })];
      return () => stops.forEach((stop) => stop());
    };
    stores.set(store, { kind: "pinia", name, identity: store, state: () => pinia.state.value[name], subscribe });
  }
}
