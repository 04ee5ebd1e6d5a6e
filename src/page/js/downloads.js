// Saving what exists only in the page: blobs and data URLs.

/** @param {string} url */
function saveUrl(url) {
  Object.assign(document.createElement("a"), { href: url, download: "" }).click();
}

/** @param {Event} event A navigation that is about to begin. */
function saveBlobInstead(event) {
  const { url } = Reflect.get(event, "destination");
  if (!url.startsWith("blob:") || Reflect.get(event, "downloadRequest") !== null) return;
  event.preventDefault();
  saveUrl(url);
}

/**
 * @param {boolean} saving Whether navigating to a blob URL downloads the blob instead of showing it.
 * @returns {string} The page's URL.
 */
function saveBlobs(saving) {
  Reflect.get(window, "navigation")?.[saving ? "addEventListener" : "removeEventListener"]("navigate", saveBlobInstead);
  return location.href;
}

/**
 * Sends a request again that the page once made.
 * @param {{url: string, method: string, headers: Record<string, string>, body: string | null}} request
 * @returns {Promise<[number, string] | null>} The status and the body of the response, or null if there is none.
 */
async function fetchText({ url, ...request }) {
  // Another origin may refuse a request that has cookies.
  for (const credentials of /** @type {const} */ (new URL(url).origin === location.origin ? ["include"] : ["include", "omit"])) {
    try {
      const response = await native.fetch(url, { ...request, credentials, cache: "no-store", redirect: "error", signal: AbortSignal.timeout(10000) });
      return [response.status, (await response.text()).toWellFormed()];
    } catch {
      // The caller takes it for changed.
    }
  }
  return null;
}
