// The result of `pwg page framework`.

/**
 * @param {Component} component
 * @param {number} depth
 * @returns {object}
 */
function describeComponent(component, depth) {
  const { name, file, line } = component;
  let level = 0;
  for (let above = component.parent; above; above = above.parent) level++;
  const read = (/** @type {(() => unknown) | undefined} */ values) => {
    try {
      const held = values?.();
      if (!Array.isArray(held)) return dataAmong(held, depth);
      return held.length > 0 ? plainData(held, depth) : undefined;
    } catch {
      return "(unreadable)";
    }
  };
  const el = component.element();
  const ref = el instanceof Element ? refOf(/** @type {HTMLElement} */ (el)) : undefined;
  return { name, level, ref, file: file && plainData(file, 0), line, props: read(component.props), state: read(component.state) };
}

/**
 * @param {Survey} survey
 * @param {number} room How many characters the routers may take.
 * @returns {object[]}
 */
function describeRouters({ routers, failed }, room) {
  const found = [...routers.values()].flatMap((read) => {
    try {
      return [read()];
    } catch {
      failed.add("router");
      return [];
    }
  });
  const describe = (/** @type {number} */ most) =>
    found.map(({ kind, route, name, params, routes }) => {
      const known = [...new Set(routes)];
      const kept = known.slice(0, most).map((path) => plainData(path, 0));
      if (known.length > most) kept.push(`… ${known.length - most} more`);
      return { kind, route: route && plainData(route, 0), name: name && plainData(name, 0), params: plainData(params ?? {}, 2), routes: kept };
    });
  let most = Math.max(0, ...found.map(({ routes }) => routes.length));
  while (most > 0 && native.stringify(describe(most)).length > room) most = Math.floor(most * 0.8);
  return describe(most);
}

/**
 * @param {Survey} survey
 * @param {number} depth
 * @param {number} room How many characters the stores may take. Fewer levels are read until they fit, and then fewer stores.
 * @returns {{stores: object[], stores_left_out: number}}
 */
function describeStores({ stores, failed }, depth, room) {
  const states = [...stores.values()].flatMap(({ kind, name, state }) => {
    try {
      return [{ kind, name: name && plainData(name, 0), state: state() }];
    } catch {
      failed.add(kind);
      return [];
    }
  });
  const describe = (/** @type {number} */ levels) => states.map((store) => ({ ...store, state: plainData(store.state, levels) }));
  let levels = depth + 1;
  while (levels > 0 && native.stringify(describe(levels)).length > room) levels--;
  let left = room;
  const kept = describe(levels).filter((store, at) => (left -= native.stringify(store).length) >= 0 || at < MOST_ITEMS);
  return { stores: kept, stores_left_out: states.length - kept.length };
}

/**
 * @param {{depth: number, component?: string, around?: number, room: number}} options How deep values
 *   are read, a part of the names of the components to keep, an element that they must hold, and how
 *   many characters the stores and routers may take.
 * @returns {object | null} Null if that element has gone.
 */
function readFrameworks({ depth, component, around, room }) {
  const inner = around == null ? null : elementOf(around);
  if (inner === undefined) return null;
  const survey = surveyFrameworks();
  const wanted = component?.toLowerCase() ?? "";
  const components = (inner ? ownersAround(inner, survey) : survey.components).filter(({ name }) => name.toLowerCase().includes(wanted));
  const routers = describeRouters(survey, room / 3);
  return {
    frameworks: [...survey.frameworks].map(([name, facts]) => ({ name, ...facts, version: typeof facts.version === "string" ? plainData(facts.version, 0) : undefined })),
    ...describeStores(survey, depth, room - native.stringify(routers).length),
    routers,
    items: components.map((one) => describeComponent(one, depth)),
    failed: [...survey.failed],
    is_cut: survey.components.length >= MAX_COMPONENTS,
  };
}
