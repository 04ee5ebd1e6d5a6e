// Going to another page of a client-rendered app without loading a document.

/** A document whose clocks are further ahead than this, in ms, is not used for another visit. */
const MOST_LEAD = 15000;

/** @type {Stored | null} Web storage as the document's first page left it, before any input. */
let storageAsLoaded = null;

function markStorage() {
  storageAsLoaded ??= readStorage();
}

/**
 * Whether the document can serve another visit, and whether a script follows the history.
 * @returns {{is_usable: boolean, has_router: boolean}}
 */
function readDocumentUse() {
  const has_router = Boolean(Reflect.get(window, LISTENERS)?.popstate ?? window.onpopstate);
  // A click waits for a third of the longest timer. What a slower one brings would be put down to the next visit.
  const hasLateEffect = [...pulse.timers].some((timer) => timer.isFromInput && timer.delay > pulse.longest / 3 && timer.delay <= pulse.longest);
  return { is_usable: clockLead() < MOST_LEAD && !hasLateEffect, has_router };
}

/** Makes waiting and scrolling start as in a new document. */
function beginVisit() {
  pulse.fired.clear();
  scrollTo({ top: 0, left: 0, behavior: "instant" });
}

/**
 * Puts web storage back, and shows a URL as if the user had gone back to it.
 * @param {string} url
 */
function showRoute(url) {
  beginAction();
  beginVisit();
  try {
    resetArea(localStorage, storageAsLoaded?.local ?? {});
    resetArea(sessionStorage, { ...storageAsLoaded?.session, [VISIT_MARK]: "1" });
  } catch {
    // The document may not use storage.
  }
  const oldURL = location.href;
  const oldHash = location.hash;
  history.pushState(null, "", url);
  window.dispatchEvent(new PopStateEvent("popstate", { state: null }));
  if (location.hash !== oldHash) window.dispatchEvent(new HashChangeEvent("hashchange", { oldURL, newURL: location.href }));
}

/**
 * The page's text and its count of errors, which show whether a client-side navigation worked.
 * @returns {[string, number]}
 */
function readRoute() {
  return [document.body?.innerText.toWellFormed() ?? "", pulse.faults];
}
