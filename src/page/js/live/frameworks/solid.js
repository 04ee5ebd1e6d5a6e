// Solid 1. It links no element to its component, so a development build's components are noted as it makes them.

/** @type {Set<WeakRef<any>>} The components and memos of a development build. */
const solidComputations = new Set();

/**
 * Only a development build sets `Solid$$`. It then adds `observerSlots` to each new component and memo, which a setter
 * on the prototype sees. Other pages get no such setter.
 */
function watchSolid() {
  /** @type {(owner: object, key: string, value: unknown) => void} */
  const assign = (owner, key, value) => void Object.defineProperty(owner, key, { value, writable: true, enumerable: true, configurable: true });
  const collected = new FinalizationRegistry((/** @type {WeakRef<any>} */ reference) => solidComputations.delete(reference));
  /** @type {(this: object, slots: unknown) => void} */
  function noteComputation(slots) {
    assign(this, "observerSlots", slots);
    const reference = new WeakRef(this);
    solidComputations.add(reference);
    collected.register(this, reference);
  }
  Reflect.defineProperty(window, "Solid$$", {
    configurable: true,
    set(value) {
      assign(window, "Solid$$", value);
      Reflect.defineProperty(Object.prototype, "observerSlots", { configurable: true, set: noteComputation });
    },
  });
}

/**
 * @param {any} computation
 * @returns {boolean} False once it has been disposed of. A root has no `fn`, and its owner does not list it.
 */
function isSolidMounted(computation) {
  for (let at = computation; at.owner; at = at.owner) if (at.fn && !at.owner.owned?.includes(at)) return false;
  return true;
}

/**
 * @param {any} computation
 * @returns {Element[]} The top elements that it drew. Where it gave a function, they are in the computations that it owns.
 */
function solidElements(computation) {
  const drawn = [computation.value].flat().filter((node) => node instanceof Element);
  return drawn.length > 0 ? drawn : (computation.owned ?? []).flatMap(solidElements);
}

/**
 * @param {any} computation
 * @returns {unknown} Its signals and stores, by name if each has one.
 */
function solidState(computation) {
  /** @type {{name?: string, value: unknown}[]} */
  const sources = computation.sourceMap ?? [];
  return sources.every(({ name }) => name) ? Object.fromEntries(sources.map(({ name, value }) => [name, value])) : sources.map(({ value }) => value);
}

/**
 * @param {any} el
 * @param {Survey} survey
 */
function visitSolid(el, survey) {
  const isDevelopment = el === document && Reflect.get(window, "Solid$$");
  if (el !== document || !(isDevelopment || Reflect.get(window, "_$HY") || el._$DX_DELEGATE)) return;
  survey.frameworks.set("solid", { build: isDevelopment ? "development" : "production" });
  if (isDevelopment && solidComputations.size === 0) survey.failed.add("solid");
  const mounted = [...solidComputations].map((reference) => reference.deref()).filter((one) => one?.fn && isSolidMounted(one));
  for (const computation of mounted.filter((one) => one.component).slice(0, MAX_COMPONENTS)) {
    let above = computation.owner;
    while (above && !survey.owners.has(above)) above = above.owner;
    const elements = solidElements(computation);
    const component = {
      name: componentName(computation.name?.replace("[solid-refresh]", "")),
      parent: survey.owners.get(above),
      definition: computation.component,
      element: () => elements[0],
      props: () => computation.props,
      state: () => solidState(computation),
    };
    for (const drawn of [computation, ...elements]) survey.owners.set(drawn, component);
    addComponent(component, survey);
    noteProvided(computation.context ?? undefined, survey);
  }
  noteSolidRouter(mounted.map(({ value }) => value), survey);
}

/**
 * @param {any} el
 * @param {string} type
 * @returns {unknown[]} The handler of an event that Solid delegates. Others are ordinary listeners.
 */
function solidHandlers(el, type) {
  return el.disabled ? [] : [el[`$$${type}`]];
}
