// Alpine 3, read from the data that it attaches to each element with `x-data`.

/**
 * @param {any} el
 * @param {Survey} survey
 */
function visitAlpine(el, survey) {
  const data = el._x_dataStack?.[0];
  if (!data) return;
  survey.frameworks.set("alpine", { version: Reflect.get(window, "Alpine")?.version });
  const expression = el.getAttribute("x-data");
  // Each row of an `x-for` has data too.
  if (expression === null) return;
  const name = componentName(/^\s*([\w$.]+)\s*(\(|$)/.exec(expression)?.[1], el.id && `#${el.id}`, `<${el.localName}>`);
  survey.owners.set(el, addComponent({ name, parent: nearestOwner(el, survey), element: () => el, state: () => data }, survey));
  // `$store` is Alpine's own getter, and gives the same object for every component.
  const stores = data.$store;
  if (!isObject(stores) || survey.seen.has(stores)) return;
  survey.seen.add(stores);
  for (const key of Object.keys(stores)) {
    const identity = alpineIdentities.get(key) ?? {};
    alpineIdentities.set(key, identity);
    survey.stores.set(identity, { kind: "alpine", name: key, identity, state: () => fieldValue(stores, key) });
  }
}

/** @type {Map<string, object>} Stand-ins for the stores by name, because a store may be a mere number or string. */
const alpineIdentities = new Map();

/**
 * @param {Element} el
 * @param {string} type
 * @returns {object[]}
 */
function alpineHandlers(el, type) {
  if (![...nodeAndAncestors(el)].some((node) => node._x_dataStack)) return [];
  return [...el.attributes].flatMap(({ name, value }) => {
    const [event, ...modifiers] = /^(?:@|x-on:)(.*)/.exec(name)?.[1].split(".") ?? [];
    return event === type && !modifiers.includes("outside") && !modifiers.includes("away") ? [{ source: value }] : [];
  });
}
