// React 16 and later, read from the fibers that it attaches to elements in every build.

/** React's tags for function and class components, forwardRef and memo. */
const REACT_COMPONENTS = new Set([0, 1, 11, 15]);
const REACT_CLASS = 1;

/** The DOM events whose props have another name. */
const REACT_EVENT_NAMES = new Map([["dblclick", "doubleclick"], ["focusin", "focus"], ["focusout", "blur"]]);

/**
 * @param {any} fiber
 * @returns {any[]} A function component's hooks.
 */
function reactHooks(fiber) {
  const hooks = [];
  for (let hook = fiber.tag === REACT_CLASS ? null : fiber.memoizedState; hook && "queue" in hook; hook = hook.next) hooks.push(hook);
  return hooks;
}

/**
 * @param {any} fiber
 * @returns {unknown} A class's state, or what `useState`, `useReducer` and `useSyncExternalStore` hold.
 */
function reactState(fiber) {
  if (fiber.tag === REACT_CLASS) return fiber.memoizedState;
  // MobX keeps a symbol in a hook, only to cause renders.
  const held = reactHooks(fiber).filter((hook) => hook.queue && typeof hook.memoizedState !== "symbol");
  return held.map(({ memoizedState }) => (isJotaiHookState(memoizedState) ? memoizedState[0] : memoizedState));
}

/**
 * Notes the stores that a component holds in its hooks.
 * @param {any} fiber
 * @param {Survey} survey
 */
function noteReactHooks(fiber, survey) {
  for (const { queue, memoizedState: held } of reactHooks(fiber)) {
    if (queue && isJotaiHookState(held)) noteJotaiAtom(held, () => queue.lastRenderedState[0], survey);
    else if (queue) noteHeldValue(held, survey);
    // Zustand's store is among the dependencies of the callback that selects from it.
    else if (Array.isArray(held) && Array.isArray(held[1])) for (const one of [held[0], ...held[1]]) noteHeldValue(one, survey);
    else noteMobxReaction(dataProperty(dataProperty(held, "current"), "reaction"), survey);
  }
}

/**
 * Notes the stores and routers among a component's props, or in the value of a context.
 * @param {unknown} props
 * @param {Survey} survey
 */
function noteProps(props, survey) {
  if (!isObject(props)) return;
  try {
    for (const key of Object.keys(props)) {
      const value = key === "children" ? undefined : dataProperty(props, key);
      if (!isObject(value) || survey.seen.has(value)) continue;
      noteHeldValue(value, survey);
      if (key === "value" && !Array.isArray(value)) for (const inner of Object.keys(value).slice(0, MOST_KEYS)) noteHeldValue(dataProperty(value, inner), survey);
    }
  } catch {
    // A cross-origin window holds no store that could be read.
  }
}

/**
 * @param {any} fiber
 * @param {Component | undefined} parent
 * @returns {Component}
 */
function reactComponent(fiber, parent) {
  const { type, elementType } = fiber;
  const element = () => {
    let host = fiber;
    while (host && !(host.stateNode instanceof Element)) host = host.child;
    return host?.stateNode;
  };
  return {
    name: componentName(type.displayName, elementType?.displayName, type.name, type.render?.displayName, type.render?.name),
    parent,
    definition: typeof type === "function" ? type : type.render,
    element,
    props: () => fiber.memoizedProps,
    state: () => reactState(fiber),
  };
}

/**
 * @param {any} el
 * @param {Survey} survey
 */
function visitReact(el, survey) {
  const container = Object.keys(el).find((key) => key.startsWith("__reactContainer$"));
  const legacy = el._reactRootContainer;
  const root = (container && el[container]?.stateNode?.current) || (legacy?._internalRoot ?? legacy)?.current;
  if (!root) return;
  survey.frameworks.set("react", { version: Reflect.get(window, "React")?.version, build: "_debugOwner" in root ? "development" : "production" });
  /** @type {{fiber: any, parent?: Component}[]} */
  const pending = [{ fiber: root }];
  for (let next; (next = pending.pop()) && survey.components.length < MAX_COMPONENTS; ) {
    const { fiber, parent } = next;
    let owner = parent;
    if (typeof fiber.type === "string") survey.owners.set(fiber.stateNode, parent);
    else {
      noteProps(fiber.memoizedProps, survey);
      noteReactRoute(fiber, survey);
    }
    if (REACT_COMPONENTS.has(fiber.tag)) {
      owner = addComponent(reactComponent(fiber, parent), survey);
      noteReactHooks(fiber, survey);
    }
    if (fiber.sibling) pending.push({ fiber: fiber.sibling, parent });
    if (fiber.child) pending.push({ fiber: fiber.child, parent: owner });
  }
}

/**
 * @param {any} el
 * @param {string} type
 * @returns {unknown[]}
 */
function reactHandlers(el, type) {
  const key = Object.keys(el).find((name) => /^__react(Props|EventHandlers)\$/.test(name));
  const props = key ? el[key] : {};
  if (props.disabled && el.matches("button, input, select, textarea") && /click$|^mouse/.test(type)) return [];
  const names = [REACT_EVENT_NAMES.get(type) ?? type];
  // React's onChange runs on each input to a text field, and on a click on a checkbox or a radio button.
  const isToggle = el.matches("input[type=checkbox], input[type=radio]");
  if (isToggle ? type === "click" : type === "input" && el.matches("input:not([type=file]), textarea")) names.push("change");
  const wanted = names.flatMap((name) => [`on${name}capture`, `on${name}`]);
  return wanted.map((name) => props[Object.keys(props).find((prop) => prop.toLowerCase() === name) ?? ""]).filter((one) => typeof one === "function");
}
