// Responses to `fetch`: ending those that the page leaves unread, and asking for one again.

/** A response that the page has not begun to read after this many ms is read for it, up to `MOST_DRAINED` bytes. */
const UNREAD_AFTER = 20;
const MOST_DRAINED = 4 << 20;

/** @type {WeakSet<Response>} The responses whose stream the page holds. A copy would take it away. */
const streamed = new WeakSet();

/** @param {Response} response */
async function drain(response) {
  const reader = response.bodyUsed || streamed.has(response) ? undefined : response.clone().body?.getReader();
  for (let bytes = 0; reader && bytes < MOST_DRAINED; ) {
    const { value } = await reader.read();
    if (!value) return;
    bytes += value.length;
  }
  await reader?.cancel();
}

/** The browser reports the end of a response that it may not cache only once its body has been read. */
function hookFetch() {
  interceptAccessor(Response.prototype, "body", "get", (original, self, args) => {
    streamed.add(self);
    return Reflect.apply(original, self, args);
  });
  intercept(window, "fetch", (original, self, args) =>
    Reflect.apply(original, self, args).then((/** @type {Response} */ response) => {
      if (!response.headers.get("content-type")?.includes("event-stream")) {
        // The page's own copy reports a failure.
        native.setTimeout(() => drain(response).catch(() => {}), UNREAD_AFTER);
      }
      return response;
    }),
  );
}

/**
 * Sends a read again that the page once made.
 * @param {{url: string, method: string, headers: Record<string, string>, body: string | null}} request
 * @returns {Promise<[number, string] | null>} The status and the body of the response, or null if there is none.
 */
async function fetchText({ url, ...request }) {
  // Another origin may refuse a request that has cookies.
  for (const credentials of /** @type {const} */ (["include", "omit"]).slice(0, new URL(url).origin === location.origin ? 1 : 2)) {
    try {
      const response = await native.fetch(url, { ...request, credentials, cache: "no-store", redirect: "error", signal: AbortSignal.timeout(10000) });
      return [response.status, (await response.text()).toWellFormed()];
    } catch {
      // The caller takes it for changed.
    }
  }
  return null;
}
