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
      /** @type {string | undefined} The action that is running, is waiting for a promise, or has ended in this task. */
      let action;
      const noteAction = (/** @type {any} */ call) => {
        action = call.name;
        for (const onEnd of [call.after, call.onError]) onEnd(() => native.queueMicrotask(() => void (action = undefined)));
      };
      // Pinia walks the whole state for each call of a subscriber, so this one is called once for all of a task's changes.
      const stops = [store.$onAction(noteAction, true), store.$subscribe(() => listener(action), { detached: true })];
      return () => stops.forEach((stop) => stop());
    };
    stores.set(store, { kind: "pinia", name, identity: store, state: () => pinia.state.value[name], subscribe });
  }
}
