// Web storage: saving it with a login, and putting it back before each visit.

/** @typedef {{origin: string, local: Record<string, string>, session: Record<string, string>, databases?: SavedDatabase[]}} Stored */

/** A session storage key that is set once storage has been restored for the current visit. */
const VISIT_MARK = "pwg:visit";

/** Keys that may hold a token renewed since storage was saved. Restoring keeps their current value. */
const CREDENTIAL_KEY = /token|auth|jwt|session|oidc|credential/i;

/** @returns {Stored} */
function readStorage() {
  const copy = (/** @type {() => Storage} */ area) => {
    try {
      return Object.fromEntries(Object.entries(area()).filter(([key]) => !key.startsWith("pwg:")));
    } catch {
      return {}; // The document may not use storage.
    }
  };
  return { origin: location.origin, local: copy(() => localStorage), session: copy(() => sessionStorage) };
}

/** How many of a page's links are searched for a session id. */
const SAMPLED_LINKS = 50;

/** @returns {Promise<object>} As `PageSession` in `page/session.rs` reads it. */
async function readSession() {
  const databases = await readDatabases();
  const links = Array.from(document.links, (link) => link.href).filter((href) => href.startsWith(`${location.origin}/`));
  return { stored: { ...readStorage(), databases }, url: location.href, links: links.slice(0, SAMPLED_LINKS) };
}

/**
 * @param {Storage} area
 * @param {Record<string, string>} saved
 */
function resetArea(area, saved) {
  for (const key of Object.keys(area)) {
    if (!Object.hasOwn(saved, key) && !CREDENTIAL_KEY.test(key)) area.removeItem(key);
  }
  for (const [key, value] of Object.entries(saved)) {
    if (area.getItem(key) === null || !CREDENTIAL_KEY.test(key)) area.setItem(key, value);
  }
}

/**
 * Starts a visit from the saved storage, so that what one visit left cannot change the next.
 * @param {Stored[]} saved
 */
function restoreStorage(saved) {
  try {
    if (window.top !== window || sessionStorage.getItem(VISIT_MARK)) return;
    const own = saved.find((stored) => stored.origin === location.origin);
    resetArea(localStorage, own?.local ?? {});
    resetArea(sessionStorage, own?.session ?? {});
    sessionStorage.setItem(VISIT_MARK, "1");
  } catch {
    // The document may not use storage.
  }
}

/** @returns {Promise<boolean>} Whether the origin has IndexedDB, something in a cache, or an origin private file system. */
async function hasDatabase() {
  try {
    if ((await indexedDB.databases()).length > 0) return true;
    const estimate = (await navigator.storage?.estimate()) ?? {};
    // Only Chromium says what takes the space. A service worker's script and an empty cache hold no write.
    const details = Reflect.get(estimate, "usageDetails");
    if (!estimate.usage || !details || details.fileSystem) return Boolean(estimate.usage);
    const entries = await Promise.all((await caches.keys()).map(async (name) => (await caches.open(name)).keys()));
    return entries.some((keys) => keys.length > 0);
  } catch {
    return false; // The document may not use storage.
  }
}

/** Makes the next document start from the saved storage. */
function endVisit() {
  try {
    sessionStorage.removeItem(VISIT_MARK);
  } catch {
    // The document may not use storage.
  }
}
