// The steps of filling a field. Each way of filling is a generator that yields the input it needs.
// `page::filling` gives that input, waits until the page has settled, and asks for the next step.

/**
 * @typedef {"done" | "gone" | "disabled" | "settle" | "await_list" | "last_input" | "delete" | "escape"
 *   | {click: number} | {try_click: number} | {insert: string} | {keys: string} | {rejected: string}} FillStep As `page::filling::FillStep` reads it.
 */

/**
 * @template [T=void]
 * @typedef {Generator<FillStep, T, void>} Steps
 */

/** Ends the filling of a field. Its message is a clause about the field. */
class Rejection extends Error {}

/**
 * @param {HTMLElement} el
 * @returns {FillStep}
 */
const clickOn = (el) => ({ click: refOf(el) });

/**
 * @param {HTMLElement} el Something that only may be a part of the field.
 * @returns {FillStep} A click whose writes are blocked.
 */
const tryClickOn = (el) => ({ try_click: refOf(el) });

/**
 * @param {HTMLElement} el
 * @returns {boolean} Whether a click can reach it, once it is scrolled into view.
 */
function canBeClicked(el) {
  if ("cover" in pointOn(el)) el.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
  return !("cover" in pointOn(el));
}

/**
 * @param {VisibleNode | null} node
 * @param {VisibleNode[]} [found]
 * @returns {VisibleNode[]} The node and all below it, in document order.
 */
function allNodes(node, found = []) {
  if (!node) return found;
  found.push(node);
  for (const kid of node.kids) if (typeof kid !== "string") allNodes(kid, found);
  return found;
}

/** @returns {Set<Element>} The elements that are visible now. */
const visibleElements = () => new Set(allNodes(seePage()).map((node) => node.el));

/**
 * @param {Set<Element>} before
 * @returns {VisibleNode[]} The outermost nodes that were not visible before.
 */
function appearedSince(before) {
  const root = seePage();
  return root ? findAll(root, (node) => !before.has(node.el)) : [];
}

/** @returns {HTMLElement | null} The element that has the focus, through shadow roots and frames. */
function focused() {
  let el = document.activeElement;
  for (;;) {
    const inner = el && (el.shadowRoot ?? Reflect.get(el, SHADOW) ?? Reflect.get(el, "contentDocument"))?.activeElement;
    if (!inner) return /** @type {HTMLElement | null} */ (el);
    el = inner;
  }
}

/**
 * Tells the page that a field has changed, as the browser does after a person's input.
 * @param {HTMLElement} el
 */
function announceChange(el) {
  for (const type of ["input", "change"]) el.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
}

/**
 * Blurs the focused field, because pages validate and save a field on blur, and closes what it opened.
 * @param {HTMLElement} el
 * @param {() => boolean} [isOpen] Whether its list or calendar still shows.
 * @returns {Steps}
 */
function* leaveField(el, isOpen) {
  focused()?.blur();
  yield "settle";
  if (!isOpen?.()) return;
  // A press beside the field comes first, since Escape may also close the dialog around it. It is
  // made by script, because no point is sure to be free of controls.
  const around = el.parentElement?.closest("form, main, :is(dialog, [role=dialog]) > *, :is(dialog, [role=dialog]) > * > *") ?? el.ownerDocument.body;
  for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click"]) {
    around.dispatchEvent(new PointerEvent(type, { bubbles: true, composed: true }));
  }
  yield "settle";
  if (isOpen() && !el.closest("dialog, [role=dialog], [aria-modal=true]")) yield "escape";
}
