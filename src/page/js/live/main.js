// The entry points of a live session, and the listeners that report clicks.

/** The most rows of a collection that a session remembers. */
const REMEMBERED_ROWS = 200;

/** The window's function that reports a press on some nested elements. */
const PRESSED = Symbol.for("pwg.pressed");

/** What this document has told the session. */
const told = {
  numbered: false,
  /** `stampNow()` when it was last observed. */
  stamp: "",
  /** @type {Set<number>} The controls that it had then. */
  controls: new Set(),
};

/** @returns {string} A stamp that changes whenever the page changes. */
function stampNow() {
  return `${DOCUMENT_ID} ${pulse.changes} ${document.readyState} ${location.href}`;
}

/** @returns {Promise<object>} */
async function observeAndNote() {
  told.stamp = stampNow();
  const seen = await observe({ rows: REMEMBERED_ROWS, scroll: false });
  told.controls = new Set(Reflect.get(seen, "controls")?.map((/** @type {Control} */ control) => control.ref));
  return seen;
}

/** @returns {string[]} The values of private fields such as passwords, to be masked wherever they appear. */
function passwords() {
  document.querySelectorAll("input[type=password]").forEach(isPrivate);
  return [...privateFields].map((field) => (field.value ?? field.innerText).toWellFormed()).filter(Boolean);
}

/**
 * Reports the tab's URL and title, and reads the page unless its stamp is still `since`.
 * @param {{first_ref: number, since?: string, fresh: boolean}} options With `fresh`, the outline
 *   is given in any case.
 * @returns {Promise<object>} As `live::Glance` reads it.
 */
async function glance(options) {
  if (!told.numbered) {
    // Continue the previous document's ref numbering, so that a stale ref matches no element here.
    for (const known of referred) for (const all of [refs, partRefs]) all.delete(/** @type {Element} */ (known.deref()));
    referred.length = Math.max(referred.length, options.first_ref);
    told.numbered = true;
  }
  pulse.tooltips = "natural";
  const stamp = stampNow();
  const changed = stamp !== options.since;
  return {
    document: DOCUMENT_ID,
    stamp,
    url: location.href,
    title: shorten(squash(document.title), 300),
    lines: changed || options.fresh ? readOutline({}) : undefined,
    seen: changed ? await observeAndNote() : undefined,
    passwords: passwords(),
    next_ref: referred.length,
  };
}

/**
 * Reports each press on the page before the page can react, since it may then navigate away.
 * @param {(message: string) => void} tell
 * @param {() => boolean} [isWanted] Whether presses are reported now.
 */
function watchPresses(tell, isWanted = () => true) {
  /** @param {MouseEvent} event */
  async function report(event) {
    // A click that no pointer made came from the keyboard, as when Enter sends a form.
    if (!event.isTrusted || event.button !== 0 || (event.type === "click" && event.detail > 0)) return;
    const under = /** @type {HTMLElement[]} */ (event.composedPath().filter((target) => Reflect.get(target, "nodeType") === Node.ELEMENT_NODE));
    await (Reflect.get(window.top ?? window, PRESSED) ?? pressed)(under);
  }
  /** @param {HTMLElement[]} under */
  async function pressed(under) {
    if (!isWanted()) return;
    const isKnown = told.stamp === stampNow() && under.some((el) => told.controls.has(refs.get(el) ?? -1));
    const seen = isKnown ? undefined : await observeAndNote();
    const path = under.map((el) => refs.get(el)).filter((ref) => ref !== undefined);
    tell(native.stringify({ path, seen, passwords: passwords() }));
  }
  Object.defineProperty(window, PRESSED, { value: pressed });
  window.addEventListener("input", (event) => isPrivate(/** @type {Element} */ (event.composedPath()[0])), true);
  // A frame from another origin is not recorded, and cannot access the top document.
  if (window.top !== window && !window.frameElement) return;
  for (const type of /** @type {const} */ (["pointerdown", "click"])) window.addEventListener(type, report, true);
}

/** @returns {Record<string, (argument: any) => unknown>} */
function liveEntries() {
  return {
    ...{ glance, stampNow, readOutline, readTexts, readSpots, readViewport, readElement },
    ...{ refAt, focusedRef, passwords, describeElement, fieldAt, takeKeys, checkTyped, bringIntoView, wheelPoint, seedStorage, listDatabases },
    ...{ readCanvasTexts, refsOfBoxes, markLook, readChanges },
    ...{ watchValues, newlyLostValues, leaveBeforeSubmit, takeLostValues },
    ...{ describeStepTarget, listStepTargets, stepTargetBox, refOfOffset, drawnTextAt, nativeValues, firstPageText },
  };
}
