// The usual router of each framework: its current route as a pattern, that route's parameters, and the routes it knows.

/** The deepest nesting of routes that is followed. */
const DEEPEST_ROUTE = 20;

/**
 * @param {unknown[]} parts Patterns, from the outermost route in. One that starts with a slash starts again.
 * @returns {string}
 */
function joinRoute(parts) {
  const paths = parts.filter((part) => typeof part === "string");
  const from = Math.max(0, paths.findLastIndex((path) => /^\/./.test(path)));
  return `/${paths.slice(from).join("/")}`.replace(/\/+/g, "/").replace(/(.)\/$/, "$1");
}

/**
 * @param {any} routes Objects or elements with a `path`, in lists of any depth.
 * @param {unknown[]} [above] The patterns of the routes around them.
 * @returns {string[]} The full pattern of each route and nested route.
 */
function routePatterns(routes, above = []) {
  if (above.length > DEEPEST_ROUTE) return [];
  return [routes].flat(DEEPEST_ROUTE).filter(isObject).flatMap((one) => {
    const { path, children, _loadedRoutes } = one.props ?? one;
    const own = [path].flat().filter((pattern) => typeof pattern === "string").map((pattern) => joinRoute([...above, pattern]));
    return [...own, ...routePatterns(children ?? _loadedRoutes, [...above, path])];
  });
}

/**
 * Vue Router 3 and later.
 * @param {any} router
 * @param {Survey} survey
 */
function noteVueRouter(router, { routers }) {
  if (!hasMethods(router, "beforeEach", "resolve", "push")) return;
  routers.set(router, () => {
    const { matched, name, params } = unboxed(router.currentRoute);
    const routes = router.getRoutes?.().map((/** @type {any} */ { path }) => path || "/") ?? routePatterns(router.options.routes);
    return { kind: "vue-router", route: matched.length > 0 ? matched.at(-1).path || "/" : undefined, name: typeof name === "string" ? name : undefined, params, routes };
  });
}

/**
 * React Router's data router, as `createBrowserRouter` makes it.
 * @param {any} router
 * @param {Survey} survey
 */
function noteReactRouter(router, { routers }) {
  if (!hasMethods(router, "navigate", "revalidate", "getFetcher")) return;
  routers.set(router, () => {
    const { matches, errors } = router.state;
    // Where no route fits, the router still lists the root as a match, to show its error.
    const isUnmatched = Object.values(errors ?? {}).some((error) => error?.status === 404 && error.internal);
    const route = isUnmatched ? undefined : joinRoute(matches.map((/** @type {any} */ match) => match.route.path));
    return { kind: "react-router", route, params: matches.at(-1)?.params, routes: routePatterns(router.routes) };
  });
}

/**
 * Adds to what is known of a router whose routes are components, and so are found one by one from the outside in.
 * @param {Router} found
 * @param {Survey} survey
 */
function addRoutes(found, { routers }) {
  const known = routers.get(found.kind)?.();
  const router = { ...known, ...found, routes: [...(known?.routes ?? []), ...found.routes] };
  routers.set(found.kind, () => router);
}

/**
 * React Router's `<Routes>`, `useRoutes`, and the `<Switch>` of version 5.
 * @param {any} fiber
 * @param {Survey} survey
 */
function noteReactRoute(fiber, survey) {
  const kind = "react-router";
  const matched = dataProperty(fiber.memoizedProps, "computedMatch");
  if (matched) {
    // A context's consumer stands between `<Switch>` and the route. Its routes do not nest.
    const routes = routePatterns([fiber.return.return?.memoizedProps?.children].flat(DEEPEST_ROUTE).map((child) => ({ path: child?.props?.path })));
    addRoutes({ kind, route: matched.path, params: matched.params, routes: [...routes, matched.path] }, survey);
  }
  const context = dataProperty(fiber.memoizedProps, "value");
  /** @type {any[] | undefined} */
  const matches = isObject(context) && survey.seen.has(context) && "outlet" in context ? dataProperty(context, "matches") : undefined;
  if (!matches?.length || context.isDataRoute) return;
  // The routes of a nested `<Routes>` continue from the star of the route around it.
  const paths = matches.map(({ route }, at) => (at < matches.length - 1 ? route.path?.replace(/\*$/, "") : route.path));
  const base = joinRoute(paths.slice(0, -1));
  const full = (/** @type {string} */ path) => (path === base || path.startsWith(`${base}/`) ? path : joinRoute([base, path.replace(/^\//, "")]));
  const route = paths.reduce((above, path = "") => (path.startsWith(`${above}/`) ? path : joinRoute([above, path.replace(/^\//, "")])), "/");
  // From version 6.4 a component stands between `<Routes>` and this provider.
  const holder = dataProperty(fiber.return.memoizedProps, "routeContext") ? fiber.return.return : fiber.return;
  const listed = typeof holder.type === "function" ? routePatterns(holder.memoizedProps.children) : [];
  addRoutes({ kind, route, params: matches.at(-1).params, routes: [...listed.map(full), route] }, survey);
}

/**
 * @param {any} router
 * @param {Survey} survey
 */
function noteTanstackRouter(router, { routers }) {
  if (!dataProperty(router, "routesByPath") || !hasMethods(router, "navigate")) return;
  routers.set(router, () => {
    const match = router.state.matches.at(-1);
    const route = match?.routeId === "__root__" ? undefined : match?.fullPath;
    return { kind: "tanstack-router", route, params: match?.params, routes: Object.keys(router.routesByPath) };
  });
}

/**
 * @param {any} router
 * @param {Survey} survey
 */
function noteAngularRouter(router, { routers }) {
  if (!hasMethods(router, "navigateByUrl", "resetConfig")) return;
  routers.set(router, () => {
    const active = [];
    for (let route = router.routerState.snapshot.root.firstChild; route; route = route.firstChild) active.push(route);
    const route = active.length > 0 ? joinRoute(active.map(({ routeConfig }) => routeConfig?.path)) : undefined;
    return { kind: "angular-router", route, params: Object.assign({}, ...active.map(({ params }) => params)), routes: routePatterns(router.config) };
  });
}

/**
 * preact-iso, whose `<Router>` gives the matching child's props to a context.
 * @param {any} vnode
 * @param {Survey} survey
 */
function notePreactRoute(vnode, survey) {
  const match = dataProperty(vnode.props, "value");
  if (!vnode.__c.sub || typeof dataProperty(match, "rest") !== "string" || !dataProperty(match, "params")) return;
  let router = vnode.__;
  while (router && routePatterns(router.props?.children).length === 0) router = router.__;
  if (!router) return;
  // The copy that is shown has the URL's path in place of the pattern, so the pattern is found by the other props.
  const shown = vnode.props.children;
  const children = [router.props.children].flat(DEEPEST_ROUTE).filter(isPreactNode);
  const isShown = (/** @type {any} */ { type, props }) => type === shown?.type && props.component === shown.props.component && props.default === shown.props.default;
  const candidates = children.filter(isShown);
  const route = candidates.length === 1 ? candidates[0].props.path : undefined;
  addRoutes({ kind: "preact-iso", route, params: match.params, routes: routePatterns(children.map(({ props }) => ({ path: props.path }))) }, survey);
}

/**
 * @param {unknown[]} memos The values of a development build's memos, among which are the router's branches and matches.
 * @param {Survey} survey
 */
function noteSolidRouter(memos, { routers }) {
  /** @type {(...keys: string[]) => any[] | undefined} */
  const listWith = (...keys) => /** @type {any} */ (memos.find((list) => Array.isArray(list) && keys.every((key) => dataProperty(list[0], key) !== undefined)));
  const branches = listWith("routes", "score", "matcher");
  if (!branches) return;
  routers.set(branches, () => {
    const matches = listWith("route", "params", "path") ?? [];
    const route = matches.length > 0 ? matches.at(-1).route.pattern || "/" : undefined;
    return { kind: "solid-router", route, params: Object.assign({}, ...matches.map(({ params }) => params)), routes: branches.map(({ routes }) => routes.at(-1).pattern || "/") };
  });
}
