// Vue 2, read from the instance that it attaches to each component's root element.

/**
 * @param {any} vm
 * @param {Component | undefined} parent
 * @returns {Component}
 */
function vue2Component(vm, parent) {
  const options = vm.$options;
  return {
    name: componentName(options.name, options.__name, options._componentTag, fileStem(options.__file), vm === vm.$root && "Root"),
    parent,
    definition: options.setup ?? options.render,
    file: options.__file,
    element: () => vm.$el,
    // The getters of the props are Vue's own.
    props: () => ({ ...vm._props }),
    state: () => ({ ...fieldValues(vm._data), ...vueSetupState(vm._setupState) }),
  };
}

/**
 * @param {any} el
 * @param {Survey} survey
 */
function visitVue2(el, survey) {
  const root = el.__vue__?._isVue || el.__vue__?._vnode ? el.__vue__.$root : undefined;
  if (!root || el.__vueParentComponent || survey.seen.has(root)) return;
  survey.seen.add(root);
  survey.frameworks.set("vue 2", { version: root.$options._base?.version, build: root._renderProxy === root ? "production" : "development" });
  for (const key of ["pinia", "store", "router"]) noteHeldValue(root.$options[key], survey);
  noteProvided(root._provided, survey);
  /** @type {{vm: any, parent?: Component}[]} */
  const pending = [{ vm: root }];
  for (let next; (next = pending.pop()) && survey.components.length < MAX_COMPONENTS; ) {
    if (next.vm._inactive) continue;
    const parent = addComponent(vue2Component(next.vm, next.parent), survey);
    survey.owners.set(next.vm.$el, parent);
    for (const vm of next.vm.$children.toReversed()) pending.push({ vm, parent });
  }
}

/**
 * @param {any} el
 * @param {string} type
 * @returns {unknown[]}
 */
function vue2Handlers(el, type) {
  let vm = [...nodeAndAncestors(el)].find((node) => node.__vue__?._vnode)?.__vue__;
  while (vm?.$parent && vm.$parent.$el === vm.$el) vm = vm.$parent;
  /** @type {unknown[]} */
  const handlers = [];
  const pending = vm ? [vm.$vnode ?? vm._vnode] : [];
  for (let vnode; (vnode = pending.pop()); ) {
    // The marks before an event's name stand for modifiers such as `.once`.
    const listeners = vnode.elm === el ? Object.entries(vnode.data?.on ?? {}) : [];
    for (const [name, invoker] of listeners) if (name.replace(/^[&~!]+/, "") === type) handlers.push(invoker?.fns ?? invoker);
    const inner = vnode.componentInstance ? [vnode.componentInstance._vnode] : (vnode.children ?? []);
    pending.push(...inner.filter((/** @type {any} */ child) => child?.elm?.contains(el)));
  }
  return handlers.flat();
}
