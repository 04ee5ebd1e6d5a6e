// The options of a `<select>` open in a window of their own, which a screencast does not show.

/** @type {CSSStyleSheet | undefined} */
let optionsSheet;

/**
 * Has the `<select>` at a point, if there is one, draw its options in the page.
 * @param {{x: number, y: number}} point
 */
function drawOptionsInPage(point) {
  const list = referred[refAt(point) ?? -1]?.deref()?.closest("select");
  if (!list || list.multiple || list.size > 1 || list.ownerDocument !== document) return;
  if (!optionsSheet) {
    optionsSheet = new CSSStyleSheet();
    optionsSheet.replaceSync("select:is(:focus-within, :open):not([multiple], [size]), ::picker(select) { appearance: base-select !important }");
  }
  const root = /** @type {Document | ShadowRoot} */ (list.getRootNode());
  if (!root.adoptedStyleSheets.includes(optionsSheet)) root.adoptedStyleSheets.push(optionsSheet);
  // The other look has another size, and the press must still land on it.
  const size = { boxSizing: "border-box", width: `${list.offsetWidth}px`, height: `${list.offsetHeight}px` };
  list.animate([size, size], { duration: 1000 });
  if (!list.matches(":open")) list.focus({ preventScroll: true });
}
