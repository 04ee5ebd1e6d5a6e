// What a login must know of a field before it types a password into it.

/** A field that is narrower or lower than this, in pixels, is not meant for a person. */
const SMALLEST_FIELD = 10;

/**
 * Whether a person cannot see a field. Login pages keep such fields for password managers, and as traps for robots.
 * @param {HTMLElement} el
 * @returns {boolean}
 */
function isDecoyField(el) {
  if (!el.checkVisibility({ opacityProperty: true, visibilityProperty: true })) return true;
  if (el.matches("[aria-hidden=true][tabindex='-1']")) return true;
  const box = el.getBoundingClientRect();
  const page = el.ownerDocument.documentElement;
  const view = el.ownerDocument.defaultView ?? window;
  if (box.width < SMALLEST_FIELD || box.height < SMALLEST_FIELD || box.bottom + view.scrollY < -view.innerHeight) return true;
  if (page.scrollWidth <= page.clientWidth ? box.right <= 0 || box.left >= view.innerWidth : box.right < -page.scrollWidth) return true;
  for (let at = /** @type {HTMLElement | null} */ (el); at; at = at.parentElement) {
    const { clip, clipPath, overflowX, position } = getComputedStyle(at);
    if (/^rect\(([01]px,? ?){4}\)$/.test(clip) || /^inset\((50|100)%\)$/.test(clipPath)) return true;
    // The later steps of a form may wait beside the first, outside the box that shows them.
    const frame = at.getBoundingClientRect();
    if (/hidden|clip/.test(overflowX) && frame.width > 0 && (box.left >= frame.right || box.right <= frame.left)) return true;
    if (position === "fixed") break;
  }
  return false;
}

/**
 * @param {number[]} refs
 * @returns {object[]} As `page::LoginField` reads them.
 */
function readLoginFields(refs) {
  return refs.map((ref) => {
    const el = /** @type {HTMLInputElement | undefined} */ (referred[ref]?.deref());
    if (!el?.isConnected) return {};
    return {
      visible: !isDecoyField(el),
      autocomplete: (el.getAttribute("autocomplete") ?? "").toLowerCase().toWellFormed().split(/\s+/),
      // To keep browsers from filling it, an empty field may be read-only until it has the focus.
      locked: Boolean(el.disabled || (el.readOnly && el.value)),
      filled: Boolean(el.value),
      focused: focused() === el,
    };
  });
}
