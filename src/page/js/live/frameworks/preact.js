// Preact 10 and later, read from the tree that it attaches to its container. Its private names are the same in every
// build: `__k` is the children, `__c` the instance, `__e` the element, `__H` the hooks and `__` a hook's value.

/**
 * @param {any} value
 * @returns {boolean}
 */
function isPreactNode(value) {
  return isObject(value) && Object.hasOwn(value, "__k") && Boolean(dataProperty(value, "props") && dataProperty(value, "type"));
}

/**
 * @param {any} signal
 * @returns {{value: unknown} | undefined}
 */
function preactSignalContent(signal) {
  if (dataProperty(signal, "brand") !== Symbol.for("preact-signals")) return undefined;
  // `i` counts the changes, and only a computed signal has a function `x`.
  return { value: hasMethods(signal, "x") && signal.i === 0 ? NOT_COMPUTED : signal.v };
}

/**
 * @param {any} instance
 * @returns {unknown} A class's state, or what `useState`, `useReducer` and `useSignal` hold.
 */
function preactState(instance) {
  /** @type {any[] | undefined} */
  const hooks = instance.__H?.__;
  return hooks?.flatMap((hook) => (hook.__c && Array.isArray(hook.__) ? [hook.__[0]] : preactSignalContent(hook.__) ? [hook.__] : [])) ?? instance.state;
}

/**
 * @param {any} el
 * @param {Survey} survey
 */
function visitPreact(el, survey) {
  const root = el.__k;
  if (!isPreactNode(root)) return;
  survey.frameworks.set("preact", {});
  /** @type {{vnode: any, parent?: Component}[]} */
  const pending = [{ vnode: root }];
  for (let next; (next = pending.pop()) && survey.components.length < MAX_COMPONENTS; ) {
    const { vnode, parent } = next;
    const { type, props, __c: instance } = vnode;
    let owner = parent;
    if (typeof type === "string") survey.owners.set(vnode.__e, parent);
    else if (typeof type === "function" && instance) {
      noteProps(props, survey);
      notePreactRoute(vnode, survey);
      for (const hook of instance.__H?.__ ?? []) if (Array.isArray(hook.__H)) hook.__H.forEach((/** @type {unknown} */ one) => noteHeldValue(one, survey));
      // The root is a Fragment. Fragments, context providers and signals shown as text are not the app's components.
      const isOwn = type !== root.type && !instance.sub && !/^(ReactiveTextNode|_st)$/.test(type.displayName);
      const name = componentName(type.displayName, type.name);
      if (isOwn) owner = addComponent({ name, parent, definition: type, element: () => vnode.__e, props: () => props, state: () => preactState(instance) }, survey);
    }
    for (const child of vnode.__k?.toReversed() ?? []) if (child) pending.push({ vnode: child, parent: owner });
  }
}

/**
 * @param {any} el
 * @param {string} type
 * @returns {unknown[]}
 */
function preactHandlers(el, type) {
  if (![...nodeAndAncestors(el)].some((node) => isPreactNode(node.__k))) return [];
  // Preact 11 keeps handlers in `__e` by prop, and Preact 10 in `l` by type and phase.
  const wanted = [`on${type}capture`, `on${type}`, `${type}true`, `${type}false`];
  return Object.entries(el.__e ?? el.l ?? {}).flatMap(([key, handler]) => (wanted.includes(key.toLowerCase()) ? [handler] : []));
}
