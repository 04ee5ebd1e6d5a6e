// Finds the frameworks that drew the page, with their components, stores and routers. Each framework and library
// has a file in this folder. They read what is already in memory, and run none of the app's own code.

/**
 * @typedef {object} Component
 * @property {string} name
 * @property {Component} [parent]
 * @property {Function} [definition] Its class, or its render or setup function.
 * @property {string} [file]
 * @property {number} [line]
 * @property {() => unknown} element Gives its first element, if it has one.
 * @property {() => unknown} [props]
 * @property {() => unknown} [state] Gives an object of named values, or a list of unnamed ones.
 *
 * @typedef {object} Store
 * @property {string} kind
 * @property {string} [name]
 * @property {object} identity The same object in every survey.
 * @property {() => unknown} state Gives the current state, which may be the app's own object.
 * @property {() => unknown} [summary] Gives the values that have names, if those of `state` may not.
 * @property {(listener: (action?: string) => void) => () => void} [subscribe] Returns the function that unsubscribes.
 *
 * @typedef {{kind: string, route?: string, name?: string, params?: unknown, routes: string[]}} Router
 * @typedef {{version?: unknown, build?: "development" | "production", unread_components?: number}} FrameworkFacts
 * @typedef {{framework: string, handler?: Function, source?: string}} FrameworkHandler
 *
 * @typedef {object} Survey
 * @property {Map<string, FrameworkFacts>} frameworks By name.
 * @property {Component[]} components Each after its parent.
 * @property {Map<unknown, Component | undefined>} owners The component that drew an element, where that is known.
 * @property {Map<unknown, Store>} stores
 * @property {Map<unknown, () => Router>} routers
 * @property {Set<unknown>} seen The objects that have been examined.
 * @property {Set<string>} failed The frameworks whose data did not have the expected shape.
 */

/** More components than this are not walked. */
const MAX_COMPONENTS = 20000;

/**
 * For each framework, the function that is given every element, and the one that lists an element's handlers.
 * @type {Record<string, {visit: (el: any, survey: Survey) => void, handlers: (el: any, type: string) => unknown[]}>}
 */
const FRAMEWORKS = {
  react: { visit: visitReact, handlers: reactHandlers },
  vue: { visit: visitVue, handlers: vueHandlers },
  "vue 2": { visit: visitVue2, handlers: vue2Handlers },
  angular: { visit: visitAngular, handlers: angularHandlers },
  svelte: { visit: visitSvelte, handlers: svelteHandlers },
  preact: { visit: visitPreact, handlers: preactHandlers },
  alpine: { visit: visitAlpine, handlers: alpineHandlers },
  solid: { visit: visitSolid, handlers: solidHandlers },
};

/** Each of these notes a value if it is a store or a router of its library. */
const LIBRARY_DETECTORS = [
  ...[noteRedux, notePinia, noteVuex, noteMobx, noteQueryClient, noteNgrx],
  ...[noteVueRouter, noteReactRouter, noteTanstackRouter, noteAngularRouter],
];

/** Installs the hooks that must be in place before the page's scripts run. */
function watchFrameworks() {
  watchAngular();
  watchSolid();
}

/**
 * Notes a value that a component or an app holds, if it is a store or a router.
 * @param {unknown} value
 * @param {Survey} survey
 */
function noteHeldValue(value, survey) {
  if ((!isObject(value) && typeof value !== "function") || survey.seen.has(value)) return;
  survey.seen.add(value);
  try {
    for (const detect of LIBRARY_DETECTORS) detect(value, survey);
  } catch {
    // A cross-origin window or a revoked proxy is neither.
  }
}

/**
 * @param {Component} component
 * @param {Survey} survey
 * @returns {Component}
 */
function addComponent(component, survey) {
  if (survey.components.length < MAX_COMPONENTS) survey.components.push(component);
  return component;
}

/**
 * @param {...unknown} candidates
 * @returns {string} The first that is a name.
 */
function componentName(...candidates) {
  const name = candidates.find((one) => typeof one === "string" && one !== "");
  return shorten(squash(String(name ?? "Anonymous")), LONGEST_STRING);
}

/**
 * @param {unknown} path
 * @returns {string | undefined} The file's name without its extension.
 */
function fileStem(path) {
  return typeof path === "string" ? path.replace(/^.*[\\/]|\.\w+$/g, "") : undefined;
}

/**
 * @param {any} node
 * @returns {Generator<any>} The node and those around it, through shadow roots.
 */
function* nodeAndAncestors(node) {
  // A form's own `parentNode` may be one of its fields.
  for (let at = node; at; at = at instanceof ShadowRoot ? at.host : Reflect.get(Node.prototype, "parentNode", at)) yield at;
}

/**
 * @param {any} node
 * @param {Survey} survey
 * @returns {Component | undefined} The component that drew the node, or the nearest element around it.
 */
function nearestOwner(node, { owners }) {
  for (const at of nodeAndAncestors(node)) if (owners.get(at)) return owners.get(at);
  return undefined;
}

/** @returns {Survey} */
function surveyFrameworks() {
  /** @type {Survey} */
  const survey = { frameworks: new Map(), components: [], owners: new Map(), stores: new Map(), routers: new Map(), seen: new Set(), failed: new Set() };
  const nodes = [...new Set([document, ...pulse.roots])].flatMap((root) => [root, ...root.querySelectorAll("*")]);
  for (const [name, { visit }] of Object.entries(FRAMEWORKS)) {
    try {
      for (const node of nodes) visit(node, survey);
    } catch {
      survey.failed.add(name);
    }
  }
  return survey;
}

/**
 * @param {Element} element
 * @param {Survey} survey
 * @returns {Component[]} The components that hold the element, the nearest first.
 */
function ownersAround(element, survey) {
  /** @type {Set<Component>} */
  const around = new Set();
  for (const node of nodeAndAncestors(element)) {
    for (let owner = survey.owners.get(node); owner && !around.has(owner); owner = owner.parent) around.add(owner);
  }
  return [...around];
}

/** @returns {Store[]} The stores that the page's apps and their mounted components hold. */
function findStores() {
  return [...surveyFrameworks().stores.values()];
}

/**
 * @param {Element} element
 * @returns {{name: string, definition?: Function, file?: string, line?: number}[]} The nearest first.
 */
function componentsAround(element) {
  return ownersAround(element, surveyFrameworks()).map(({ name, definition, file, line }) => ({ name, definition, file, line }));
}

/**
 * @param {Element} element
 * @param {string} type A DOM event's type, such as "click".
 * @returns {FrameworkHandler[]} The app's handlers that a framework would run for that event on exactly this element.
 */
function frameworkHandlers(element, type) {
  return Object.entries(FRAMEWORKS).flatMap(([framework, { handlers }]) => {
    try {
      // A framework's function gives handlers, or objects that say what is known of them.
      const found = handlers(element, type).filter((one) => typeof one === "function" || isObject(one));
      return found.map((one) => (typeof one === "function" ? { framework, handler: one } : { framework, ...one }));
    } catch {
      return [];
    }
  });
}
