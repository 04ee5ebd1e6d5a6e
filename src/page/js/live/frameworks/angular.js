// Angular 9 and later, read from its views. A view is an array that holds a template's elements and component.

/** Places in a view. */
const NG_HOST = 0;
const NG_TEMPLATE = 1;
const NG_COMPONENT = 8;
const NG_INJECTOR = 9;
/** The view of the component that declared an embedded template is in one of these, by version. */
const NG_DECLARING_VIEW = [15, 16];

/** The `type` of a component's own template. */
const NG_COMPONENT_TEMPLATE = 1;

/** @type {Map<number, any[]> | undefined} Angular's private table of views by id. */
let angularViews;

/**
 * An element holds only its view's id, and a production build has no way to look that up. Angular adds the view to its
 * table right after it gives an element the id, so the table is the next map to be set. Both hooks then remove themselves.
 */
function watchAngular() {
  Object.defineProperty(Element.prototype, "__ngContext__", {
    configurable: true,
    set(id) {
      Reflect.deleteProperty(Element.prototype, "__ngContext__");
      this.__ngContext__ = id;
      if (typeof id !== "number") return;
      const { set } = Map.prototype;
      intercept(Map.prototype, "set", (original, self, args) => {
        Map.prototype.set = set;
        if (args[0] === id && Array.isArray(args[1])) angularViews = self;
        return Reflect.apply(original, self, args);
      });
    },
  });
}

/**
 * @param {any} signal
 * @returns {{value: unknown} | undefined} What a signal or an RxJS BehaviorSubject holds.
 */
function angularSignalContent(signal) {
  if (typeof signal !== "function") return Object.hasOwn(signal, "_value") && hasMethods(signal, "getValue", "subscribe") ? { value: signal._value } : undefined;
  const node = symbolProperty(signal, "SIGNAL");
  return node && { value: typeof node.value === "symbol" ? NOT_COMPUTED : node.value };
}

/**
 * @param {any} el
 * @returns {any[] | undefined} The view that holds the element. Only a view's top elements and hosts name it.
 */
function angularViewOf(el) {
  const context = el.__ngContext__;
  if (typeof context === "number") return angularViews?.get(context);
  return Array.isArray(context) ? context : context?.lView;
}

/**
 * @param {any} view
 * @returns {boolean}
 */
function isAngularComponentView(view) {
  return Array.isArray(view) && dataProperty(view[NG_TEMPLATE], "type") === NG_COMPONENT_TEMPLATE && view[NG_HOST] instanceof Element;
}

/**
 * Notes the stores and routers among the services that an injector and its parents have already made.
 * @param {any} injector
 * @param {Survey} survey
 */
function noteAngularServices(injector, survey) {
  if (!isObject(injector) || survey.seen.has(injector)) return;
  survey.seen.add(injector);
  for (const key of ["injector", "parentInjector", "parent", "_r3Injector"]) noteAngularServices(dataProperty(injector, key), survey);
  for (const record of dataProperty(injector, "records")?.values() ?? []) {
    // An injector also provides itself, and must not count as seen before it has been searched.
    if (dataProperty(record?.value, "records")) noteAngularServices(record.value, survey);
    else noteHeldValue(record?.value, survey);
  }
}

/**
 * @param {any} el
 * @param {any} instance
 * @param {Survey} survey
 * @returns {Component}
 */
function angularComponent(el, instance, survey) {
  const { inputs = {}, debugInfo } = instance.constructor.ɵcmp ?? {};
  const inputFields = Object.entries(inputs).map(([name, field]) => [name, Array.isArray(field) ? field[0] : field]);
  const isState = (/** @type {[string, unknown]} */ [key, value]) =>
    !key.startsWith("__ng") && !inputFields.some(([, field]) => field === key) && !survey.stores.has(value) && !survey.routers.has(value);
  // A production build minifies the names of classes, but not their selectors.
  const className = survey.frameworks.get("angular")?.build === "development" && instance.constructor.name.replace(/^_/, "");
  return {
    name: componentName(debugInfo?.className, className, el.localName),
    parent: nearestOwner(el, survey),
    definition: instance.constructor,
    file: debugInfo?.filePath,
    line: debugInfo?.lineNumber,
    element: () => el,
    props: () => Object.fromEntries(inputFields.map(([name, field]) => [name, fieldValue(instance, field)])),
    state: () => Object.fromEntries(Object.entries(fieldValues(instance)).filter(isState)),
  };
}

/**
 * @param {any} el
 * @param {Survey} survey
 */
function visitAngular(el, survey) {
  const view = angularViewOf(el);
  if (el.hasAttribute?.("ng-version")) {
    const build = hasMethods(Reflect.get(window, "ng"), "getComponent") ? "development" : "production";
    survey.frameworks.set("angular", { version: el.getAttribute("ng-version"), build });
    if (!view?.length) survey.failed.add("angular");
  }
  if (!view) return;
  // The view of a host that is also a container is wrapped in the container's array.
  const isOwn = (/** @type {any} */ slot) => Array.isArray(slot) && slot[NG_HOST] === el && isAngularComponentView(slot);
  const slot = view.find((one) => isOwn(one) || (Array.isArray(one) && isOwn(one[NG_HOST])));
  const own = isOwn(slot) ? slot : slot?.[NG_HOST];
  if (!own) return;
  const instance = own[NG_COMPONENT];
  noteAngularServices(own[NG_INJECTOR], survey);
  for (const key of Object.keys(instance)) noteHeldValue(dataProperty(instance, key), survey);
  survey.owners.set(el, addComponent(angularComponent(el, instance, survey), survey));
}

/**
 * Angular hides a listener in a closure, so its code is taken from the compiled template. That lists the listeners of a
 * type in the order in which the view does.
 * @param {any} el
 * @param {string} type
 * @returns {object[]} For each listener, its code and the component's method that it calls, where these are known.
 */
function angularHandlers(el, type) {
  const isElement = (/** @type {any} */ slot) => slot === el || (Array.isArray(slot) && (slot[NG_HOST] === el || slot[NG_HOST]?.[NG_HOST] === el));
  // Each listener takes four places in `cleanup`: its type, the place of its element, and two more.
  const placesIn = (/** @type {any[]} */ view) => /** @type {any[]} */ (view[NG_TEMPLATE].cleanup ?? []).flatMap((entry, at, all) => (entry === type ? [all[at + 1]] : []));
  const view = [...nodeAndAncestors(el)].map(angularViewOf).find((one) => one && placesIn(one).some((place) => isElement(one[place])));
  if (!view) return [];
  const places = placesIn(view);
  const compiled = String(view[NG_TEMPLATE].template).matchAll(/\(\s*["'`]([^"'`]+)["'`],\s*function[^{]*\{([^]*?)\}\s*[,)]/g);
  const bodies = [...compiled].filter((match) => match[1] === type).map((match) => squash(match[2]));
  const component = [view, ...NG_DECLARING_VIEW.map((place) => view[place])].find(isAngularComponentView)?.[NG_COMPONENT];
  return places.flatMap((place, at) => {
    if (!isElement(view[place])) return [];
    if (bodies.length !== places.length) return [{}];
    const methods = [...bodies[at].matchAll(/(?:\b(?:ctx\w*|[\w$]{1,2})|\))\.([\w$]+)\(/g)].map((call) => dataProperty(component, call[1]));
    return [{ source: bodies[at], handler: methods.find((method) => typeof method === "function" && !angularSignalContent(method)) }];
  });
}
