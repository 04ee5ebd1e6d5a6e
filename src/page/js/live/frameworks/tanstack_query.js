// TanStack Query, for any framework.

/**
 * @param {any} client
 * @param {Survey} survey
 */
function noteQueryClient(client, { stores }) {
  if (!hasMethods(client, "getQueryCache", "getMutationCache")) return;
  const cache = client.getQueryCache();
  /** @type {() => {key: any, status: string, fetching?: true, error?: unknown, data: unknown}[]} */
  const state = () =>
    cache.getAll().map((/** @type {any} */ { queryKey, state: { status, fetchStatus, error, data } }) => ({
      key: queryKey,
      status,
      ...(fetchStatus === "fetching" && { fetching: true }),
      ...(error && { error: dataProperty(error, "message") ?? error }),
      ...(data !== undefined && { data }),
    }));
  const summary = () => Object.fromEntries(state().flatMap(({ key, data }) => (typeof key[0] === "string" ? [[key[0], data]] : [])));
  /** @type {Store["subscribe"]} */
  const subscribe = (listener) =>
    cache.subscribe((/** @type {any} */ { type, action, query }) => {
      if (type === "updated") listener(typeof query.queryKey[0] === "string" ? `${query.queryKey[0]} ${action.type}` : action.type);
    });
  stores.set(cache, { kind: "tanstack-query", identity: cache, state, summary, subscribe });
}
