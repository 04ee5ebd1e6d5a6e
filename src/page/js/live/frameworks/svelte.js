// Svelte. Only a development build links an element to its component.

/** The most effects that are searched for state. */
const MOST_SVELTE_EFFECTS = 50000;

/**
 * @param {any} context A component's.
 * @returns {Record<string, unknown>} The named `$state` and `$derived` values that its markup and effects read.
 */
function svelteState(context) {
  /** @type {Map<string, unknown>} */
  const state = new Map();
  const signals = new Set();
  const pending = [context.r];
  for (let effect, count = 0; (effect = pending.pop()) && count < MOST_SVELTE_EFFECTS; count++) {
    if (effect.ctx === context) for (const signal of effect.deps ?? []) signals.add(signal);
    for (let child = effect.last; child; child = child.prev) pending.push(child);
  }
  for (const signal of signals) {
    // A label with a space is one of Svelte's own, and a symbol is a value that is not there yet.
    if (typeof signal.label === "string" && !signal.label.includes(" ") && typeof signal.v !== "symbol") state.set(signal.label, signal.v);
    for (const source of signal.deps ?? []) signals.add(source);
  }
  return Object.fromEntries(state);
}

/**
 * @param {any} context
 * @param {Element} el The first element that was found in it.
 * @param {Survey} survey
 * @returns {Component} The component of a context, which is added with its parents if it is new.
 */
function svelteComponent(context, el, survey) {
  const known = survey.owners.get(context);
  if (known) return known;
  const definition = context.function;
  const file = definition && symbolProperty(definition, "filename");
  const parent = context.p?.function ? svelteComponent(context.p, el, survey) : undefined;
  const props = () => Object.fromEntries(Object.entries(fieldValues(context.s)).filter(([key]) => !key.startsWith("$$")));
  const component = { name: componentName(definition?.name, fileStem(file)), parent, definition, file, element: () => el, props, state: () => svelteState(context) };
  survey.owners.set(context, component);
  for (const value of context.c?.values() ?? []) noteHeldValue(value, survey);
  return addComponent(component, survey);
}

/**
 * @param {any} el
 * @param {Survey} survey
 */
function visitSvelte(el, survey) {
  const versions = el === document && Reflect.get(window, "__svelte")?.v;
  if (versions) survey.frameworks.set("svelte", { version: [...versions].join(", "), build: "production" });
  const meta = el.__svelte_meta;
  if (!meta) return;
  /** @type {FrameworkFacts} */
  const facts = { ...survey.frameworks.get("svelte"), build: "development" };
  survey.frameworks.set("svelte", facts);
  if (meta.component) {
    survey.owners.set(el, svelteComponent(meta.component, el, survey));
    return;
  }
  // Earlier versions give only the file that an element is from.
  const parent = nearestOwner(el, survey);
  const file = meta.loc?.file;
  if (!file || parent?.file === file) return;
  facts.unread_components = (facts.unread_components ?? 0) + 1;
  survey.owners.set(el, addComponent({ name: componentName(fileStem(file)), parent, file, element: () => el }, survey));
}

/**
 * @param {any} el
 * @param {string} type
 * @returns {unknown[]} The handler of an event that Svelte 5 delegates. Others are ordinary listeners.
 */
function svelteHandlers(el, type) {
  if (!Reflect.get(window, "__svelte") || el.disabled) return [];
  const handler = dataProperty(symbolProperty(el, "events"), type) ?? el[`__${type}`];
  return [Array.isArray(handler) ? handler[0] : handler];
}
