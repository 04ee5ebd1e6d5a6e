// Marking a control for a person, until they use it.

/** Ends the wait for the control that is marked. */
let endMark = () => {};

/**
 * @param {{ref: number | null, hover?: boolean}} wanted With no ref, the mark is only removed.
 * @returns {Promise<boolean>} Whether the person used the control. False if it has gone, or the mark has.
 */
function markUntilUsed({ ref, hover }) {
  endMark();
  const el = ref === null ? undefined : referred[ref]?.deref();
  if (!el) return Promise.resolve(false);
  outline(ref);
  return new Promise((resolve) => {
    const listening = new AbortController();
    const end = (isUsed = false) => {
      listening.abort();
      clearInterval(watching);
      endMark = () => {};
      ring(null);
      resolve(isUsed);
    };
    let isPressed = false;
    const isOn = (/** @type {Event} */ event) => event.isTrusted && event.composedPath().includes(el);
    const [view, options] = [el.ownerDocument.defaultView ?? window, { capture: true, signal: listening.signal }];
    // Some menus act on the press, and are gone before the click.
    view.addEventListener("pointerdown", (event) => (isPressed = isOn(event)), options);
    view.addEventListener("pointerup", () => isPressed && end(true), options);
    view.addEventListener(hover ? "pointerover" : "click", (event) => isOn(event) && end(true), options);
    const watching = setInterval(() => el.getClientRects().length > 0 || end(isPressed), CHECK_EVERY);
    endMark = end;
  });
}
