// Which frameworks drew the page, and the components and stores of React and Vue 3. These are read
// from properties that frameworks set on elements, even in production builds.

/**
 * @typedef {{name: string, level: number, ref?: number, props?: unknown, state?: unknown}} Component
 * @typedef {{kind: string, name?: string, state: () => unknown}} Store
 * @typedef {{components: Component[], stores: Map<unknown, Store>, depth: number}} Reading
 */

/** More components than this are not walked. */
const MAX_COMPONENTS = 20000;

/** React's tags for function and class components, forwardRef and memo. */
const REACT_COMPONENTS = new Set([0, 1, 11, 15]);

/**
 * @param {any} value
 * @param {Reading} reading
 */
function noteStore(value, { stores }) {
  if (typeof value?.getState !== "function" || typeof value.subscribe !== "function") return;
  const kind = typeof value.dispatch === "function" ? "redux" : typeof value.setState === "function" ? "zustand" : "";
  if (kind) stores.set(value.getState, { kind, state: () => value.getState() });
}

/**
 * @param {any} fiber Of a function component.
 * @param {Reading} reading
 * @returns {unknown[]} What its `useState`, `useReducer` and `useSyncExternalStore` hold.
 */
function readHooks(fiber, reading) {
  const held = [];
  for (let hook = fiber.memoizedState; hook && "queue" in hook; hook = hook.next) {
    if (hook.queue) held.push(hook.memoizedState);
    // Zustand's store is among the dependencies of the callback that selects from it.
    else if (Array.isArray(hook.memoizedState?.[1])) hook.memoizedState[1].forEach((/** @type {unknown} */ one) => noteStore(one, reading));
  }
  return held;
}

/**
 * @param {any} root
 * @param {Reading} reading
 */
function readReact(root, reading) {
  const { components, depth } = reading;
  const pending = [{ fiber: root, level: 0 }];
  for (let next; (next = pending.pop()) && components.length < MAX_COMPONENTS; ) {
    const { fiber, level } = next;
    const { type, memoizedProps: props } = fiber;
    const counts = REACT_COMPONENTS.has(fiber.tag);
    if (fiber.sibling) pending.push({ fiber: fiber.sibling, level });
    if (fiber.child) pending.push({ fiber: fiber.child, level: level + Number(counts) });
    for (const value of [props?.store, props?.value, props?.value?.store]) noteStore(value, reading);
    if (!counts) continue;
    let host = fiber;
    while (host && !(host.stateNode instanceof Element)) host = host.child;
    const hooks = fiber.tag === 1 ? [] : readHooks(fiber, reading);
    components.push({
      name: squash(String(type.displayName || type.name || type.render?.name || "Anonymous")),
      level,
      ref: host ? refOf(host.stateNode) : undefined,
      props: dataAmong(props, depth),
      state: fiber.tag === 1 ? dataAmong(fiber.memoizedState, depth) : hooks.length > 0 ? plainData(hooks, depth) : undefined,
    });
  }
}

/**
 * @param {any} vnode
 * @param {number} level
 * @param {Reading} reading
 */
function readVue(vnode, level, reading) {
  const { components, depth } = reading;
  if (!vnode?.__v_isVNode || components.length >= MAX_COMPONENTS) return;
  const { component, suspense, children } = vnode;
  if (component) {
    const { type, props, data, setupState, subTree } = component;
    const registered = Object.entries(component.parent?.type.components ?? {}).find(([, known]) => known === type)?.[0];
    const el = subTree?.el instanceof Element ? subTree.el : subTree?.el?.nextElementSibling;
    components.push({
      name: squash(String(type.name || type.__name || registered || "Anonymous")),
      level,
      ref: el ? refOf(el) : undefined,
      props: dataAmong(props, depth),
      state: dataAmong({ ...data, ...setupState }, depth),
    });
    readVue(subTree, level + 1, reading);
  } else if (suspense) readVue(suspense.activeBranch, level, reading);
  else if (Array.isArray(children)) for (const child of children) readVue(child, level, reading);
}

/**
 * @param {any} app
 * @param {Reading} reading
 */
function noteVueStores(app, { stores }) {
  const { $pinia, $store } = app.config.globalProperties;
  for (const [name, state] of Object.entries($pinia?.state.value ?? {})) stores.set(state, { kind: "pinia", name, state: () => state });
  if (typeof $store?.commit === "function") stores.set($store, { kind: "vuex", state: () => $store.state });
}

/**
 * @param {{depth: number, component?: string, around?: number, room: number}} options How deep values
 *   are read, a part of the names of the components to keep, an element that they must hold, and how
 *   many characters the stores may take.
 * @returns {object | null} Null if that element has gone.
 */
function readFrameworks({ depth, component, around, room }) {
  const inner = around == null ? null : elementOf(around);
  if (inner === undefined) return null;
  /** @type {Reading} */
  const reading = { components: [], stores: new Map(), depth };
  /** @type {Map<string, unknown>} Versions by name. */
  const found = new Map();
  const page = /** @type {any} */ (window);
  for (const el of /** @type {any[]} */ ([document, ...pulse.roots].flatMap((root, at) => (at > 0 && root === document ? [] : [root, ...root.querySelectorAll("*")])))) {
    const container = Object.keys(el).find((key) => key.startsWith("__reactContainer$"));
    const legacy = el._reactRootContainer;
    const fiber = (container && el[container]?.stateNode?.current) || (legacy?._internalRoot ?? legacy)?.current;
    if (fiber) {
      found.set("react", page.React?.version);
      readReact(fiber, reading);
    }
    if (el.__vue_app__) {
      found.set("vue", el.__vue_app__.version);
      readVue(el._vnode ?? el.__vue_app__._instance?.vnode, 0, reading);
      noteVueStores(el.__vue_app__, reading);
    } else if (el.__vue__ && !el.__vueParentComponent) found.set("vue 2", undefined);
    if (el.hasAttribute?.("ng-version")) found.set("angular", el.getAttribute("ng-version"));
    if (el.__k && typeof el.__k === "object" && "props" in el.__k) found.set("preact", undefined);
    if (el._x_dataStack) found.set("alpine", page.Alpine?.version);
  }
  if (page.__svelte?.v) found.set("svelte", [...page.__svelte.v].join(", "));
  if (page.Solid$$ || page._$HY || Reflect.get(document, "_$DX_DELEGATE")) found.set("solid", undefined);
  const readStores = (/** @type {number} */ levels) => [...reading.stores.values()].map(({ kind, name, state }) => ({ kind, name, state: plainData(state(), levels) }));
  let levels = depth + 1;
  while (levels > 0 && native.stringify(readStores(levels)).length > room) levels--;
  const wanted = component?.toLowerCase() ?? "";
  const named = reading.components.filter(({ name }) => name.toLowerCase().includes(wanted));
  return {
    frameworks: [...found].map(([name, version]) => ({ name, version: typeof version === "string" ? version : undefined })),
    stores: readStores(levels),
    items: inner ? named.filter(({ ref }) => elementOf(ref ?? -1)?.contains(inner)).reverse() : named,
  };
}
