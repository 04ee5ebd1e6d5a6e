// Vue 3, read from the app and the tree of virtual nodes that it attaches to its container.

const VUE_BUILT_INS = /^(Router(View|Link)|KeepAlive|(Base)?Transition(Group)?|AsyncComponentWrapper)$/;

/**
 * @param {any} ref
 * @returns {{value: unknown} | undefined} What a ref of Vue 3 or Vue 2.7 holds.
 */
function vueRefContent(ref) {
  if (dataProperty(ref, "__v_isRef") !== true) return undefined;
  if (Object.hasOwn(ref, "_rawValue")) return { value: dataProperty(ref, "_rawValue") };
  if (Object.hasOwn(ref, "_object")) return { value: fieldValue(ref._object, ref._key) };
  if (Object.hasOwn(ref, "effect")) {
    const last = dataProperty(ref, "_value") === undefined ? dataProperty(ref.effect, "value") : ref._value;
    return { value: last === undefined ? NOT_COMPUTED : last };
  }
  // In Vue 2.7 a plain ref has Vue's own getter. Any other getter is the app's.
  return { value: Object.hasOwn(ref, "dep") && Object.hasOwn(ref, "value") ? ref.value : UNCALLED_GETTER };
}

/**
 * @param {unknown} state What `setup` returned.
 * @returns {Record<string, unknown>} Its values, without the imports that `<script setup>` adds in development.
 */
function vueSetupState(state) {
  const isImport = (/** @type {unknown} */ value) => value === UNCALLED_GETTER || hasMethods(value, "render") || hasMethods(value, "setup");
  return Object.fromEntries(Object.entries(fieldValues(state)).filter(([key, value]) => key !== "__sfc" && !isImport(value)));
}

/**
 * @param {any} instance
 * @param {Component | undefined} parent
 * @returns {Component}
 */
function vueComponent(instance, parent) {
  const { type } = instance;
  const registered = () => Object.entries({ ...instance.appContext.components, ...instance.parent?.type.components }).find(([, known]) => known === type)?.[0];
  return {
    name: componentName(type.name || type.__name || fileStem(type.__file) || registered()),
    parent,
    definition: typeof type === "function" ? type : (type.setup ?? type.render),
    file: type.__file,
    element: () => (instance.subTree?.el instanceof Element ? instance.subTree.el : instance.subTree?.el?.nextElementSibling),
    props: () => instance.props,
    state: () => ({ ...fieldValues(instance.data), ...vueSetupState(instance.setupState) }),
  };
}

/**
 * Notes the stores and routers among an object's values, whatever their keys.
 * @param {object | undefined} provided
 * @param {Survey} survey
 */
function noteProvided(provided, survey) {
  for (const key of Reflect.ownKeys(provided ?? {})) noteHeldValue(dataProperty(provided, key), survey);
}

/**
 * @param {any} el
 * @param {Survey} survey
 */
function visitVue(el, survey) {
  const app = el.__vue_app__;
  if (!app) return;
  // Only a development build makes this setting read-only.
  const isDevelopment = Object.getOwnPropertyDescriptor(app.config, "isNativeTag")?.writable === false;
  /** @type {FrameworkFacts} */
  const facts = survey.frameworks.get("vue") ?? { version: app.version, build: isDevelopment ? "development" : "production" };
  survey.frameworks.set("vue", facts);
  noteProvided(app.config.globalProperties, survey);
  noteProvided(app._context.provides, survey);
  /** @type {{vnode: any, parent?: Component}[]} */
  const pending = [{ vnode: el._vnode ?? app._instance?.vnode }];
  for (let next; (next = pending.pop()) && survey.components.length < MAX_COMPONENTS; ) {
    const { vnode, parent } = next;
    if (!vnode?.__v_isVNode) continue;
    const { component, suspense, children } = vnode;
    if (component) {
      // A `setup` that returns the render function keeps its state in a closure. Vue's and its router's own are not counted.
      const { setup, render, template, name } = component.type;
      const isClosed = setup && !render && !template && Object.keys(component.setupState).length === 0;
      if (isClosed && !VUE_BUILT_INS.test(name ?? "")) facts.unread_components = (facts.unread_components ?? 0) + 1;
      pending.push({ vnode: component.subTree, parent: addComponent(vueComponent(component, parent), survey) });
    } else if (suspense) pending.push({ vnode: suspense.activeBranch, parent });
    else {
      if (vnode.el) survey.owners.set(vnode.el, parent);
      if (Array.isArray(children)) for (const child of children.toReversed()) pending.push({ vnode: child, parent });
    }
  }
}

/**
 * @param {any} el
 * @param {string} type
 * @returns {unknown[]}
 */
function vueHandlers(el, type) {
  const invokers = Object.entries(symbolProperty(el, "_vei") ?? el._vei ?? {});
  const typeOf = (/** @type {string} */ prop) => prop.replace(/^on:?|(Once|Passive|Capture)+$/g, "").replace(/\B[A-Z]/g, "-$&").toLowerCase();
  return invokers.filter(([prop]) => typeOf(prop) === type).flatMap(([, invoker]) => invoker?.value);
}
