// Support for live actions: describing the target element, focusing it and scrolling to it.

const TYPABLE = "textarea, input:not([type=checkbox], [type=radio], [type=file], [type=range], [type=color], [type=date], [type=time], [type=month], [type=week], [type=datetime-local], [type=submit], [type=button], [type=image], [type=reset])";

/**
 * @param {{x: number, y: number}} point
 * @param {Document} within
 * @returns {number | null} The element there, through shadow roots and same-origin frames.
 */
function refAt({ x, y }, within = document) {
  if (within === document) [x, y] = [x - placement.x, y - placement.y];
  let el = within.elementFromPoint(x, y);
  for (let inner; (inner = el && (el.shadowRoot ?? Reflect.get(el, SHADOW))?.elementFromPoint(x, y)) && inner !== el; ) el = inner;
  const frame = /** @type {HTMLIFrameElement | null} */ (el);
  if (frame?.contentDocument) {
    const box = frame.getBoundingClientRect();
    return refAt({ x: x - box.left - frame.clientLeft, y: y - box.top - frame.clientTop }, frame.contentDocument);
  }
  return el && refOf(/** @type {HTMLElement} */ (el));
}

/** @returns {number | null} The element that has keyboard focus. */
function focusedRef() {
  const el = focused();
  return el && refOf(el);
}

/**
 * @param {number} ref
 * @returns {object | null} As `live::Element` reads it.
 */
function describeElement(ref) {
  const found = elementOf(ref);
  if (!found) return null;
  const el = (found.localName === "label" && /** @type {HTMLLabelElement} */ (found).control) || found;
  const path = [];
  for (let at = /** @type {Node | null} */ (found); at; at = holderOf(at)) path.push(refs.get(/** @type {Element} */ (at)));
  return {
    ref: refOf(el),
    handle: partBoxes.has(ref) ? ref : refOf(handleOf(found)),
    is_part: partBoxes.has(ref),
    path: path.filter((known) => known !== undefined),
    origin: String(el.ownerDocument.defaultView?.origin),
    typable: (el.matches(TYPABLE) || el.isContentEditable === true) && !el.matches(":disabled, [readonly]") && !standInOf(el),
    private: isPrivate(el),
    disabled: el.matches(":disabled, [aria-disabled=true]"),
    ticked: el.matches("[type=checkbox], [type=radio], [role=checkbox], [role=radio], [role=switch], [role=menuitemcheckbox], [aria-pressed]") ? isOn(el) : undefined,
  };
}

/**
 * @param {number} ref
 * @returns {Field | null} The field that an element is or labels.
 */
function fieldAt(ref) {
  const [el, root] = [elementOf(ref), seePage()];
  const usable = el && root && findUsable(root).get(el);
  const node = usable?.field ? usable.node : root && gatherFields(root, []).find((field) => field.el === el);
  return node ? describeField(node, selectorMaker()) : null;
}

/**
 * Reads back a field that was typed into and still has the focus.
 * @param {{ref: number, value: string, append: boolean}} typed
 * @returns {string | null} What is wrong.
 */
function checkTyped({ ref, value, append }) {
  const el = /** @type {HTMLInputElement | undefined} */ (elementOf(ref));
  // A terminal passes its keys on from an unseen field, and the boxes of a code pass the focus on.
  if (!el || focused() !== el || !isDrawn(el) || getComputedStyle(el).opacity === "0" || isPrivate(el)) return null;
  const text = () => (el.isContentEditable ? el.innerText : el.value);
  const shown = text();
  const isPart = (append || el.isContentEditable) && lettersOf(shown).includes(lettersOf(value));
  // The field may complete the text and select what it added, or turn the text into tags.
  const isCompleted = !el.isContentEditable && showsValue(shown.slice(0, el.selectionStart ?? undefined), value);
  const areTags = () => hasWords(value) && splitNames(value).every((name) => readsAs(text(), name) || countPhrase(textAround(el), name) > 0);
  if (!(showsValue(shown, value) || isPart || isCompleted || areTags())) return `${NOT_KEPT}: it shows “${shorten(squash(shown), 100)}”`;
  givenValues.set(el, { value, check: () => (showsValue(text(), shown) || showsValue(text(), value) || areTags() ? null : NOT_KEPT) });
  return null;
}

/**
 * Focuses a field, with its contents selected or with the caret at its end.
 * @param {{ref: number, append: boolean, secret: boolean}} target
 * @returns {boolean} Whether the field now has keyboard focus.
 */
function takeKeys({ ref, append, secret }) {
  const el = /** @type {HTMLInputElement | undefined} */ (elementOf(ref));
  if (!el) return false;
  givenValues.delete(el);
  if (secret) {
    // Masking would not recognise part of a secret, so never reveal this field, and block copy, cut and drag.
    privateFields.add(el);
    for (const type of ["copy", "cut", "dragstart"]) el.addEventListener(type, (event) => event.preventDefault());
  }
  el.focus();
  const selection = el.ownerDocument.getSelection();
  if (el.isContentEditable) selection?.selectAllChildren(el);
  else el.select();
  if (append) selection?.modify("move", "forward", "documentboundary");
  beginAction();
  return focused() === el || (el.isContentEditable && Boolean(focused()?.contains(el)));
}

/**
 * @param {number} ref
 * @returns {Box | null} Its box, once it is in view.
 */
function bringIntoView(ref) {
  const el = elementOf(ref);
  if (!el) return null;
  handleOf(el).scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
  return boxOf(handleOf(el));
}

/**
 * @returns {{x: number, y: number}} Where a wheel scrolls the page's main content. Many apps keep
 *   the document still and scroll a box inside it.
 */
function wheelPoint() {
  const root = seePage();
  /** @type {(node: VisibleNode) => VisibleNode[]} */
  const boxesIn = (node) => findAll(node, (kid) => kid.scrolls && kid.el.scrollHeight > kid.el.clientHeight + 1);
  const boxes = root ? boxesIn(root).filter((node) => document.documentElement.scrollHeight <= innerHeight + 1 || node.layer?.dialog) : [];
  const [largest] = boxes.map((node) => boxOf(node.el)).sort((a, b) => b[2] * b[3] - a[2] * a[3]);
  return largest ? { x: largest[0] + largest[2] / 2, y: largest[1] + largest[3] / 2 } : { x: innerWidth / 2, y: innerHeight / 2 };
}

/**
 * @param {{ref: number, properties: string[]}} wanted
 * @returns {object | null} An element's box, attributes and computed styles.
 */
function readElement({ ref, properties }) {
  const el = elementOf(ref);
  if (!el) return null;
  const style = getComputedStyle(el);
  const attributes = el.getAttributeNames().filter((name) => name !== "value" || !(isPrivate(el) || el.matches("[type=hidden]")));
  return {
    ref,
    tag: el.localName,
    selector: selectorMaker()(el),
    box: boxOf(el),
    attributes: Object.fromEntries(attributes.map((name) => [name, shorten(squash(el.getAttribute(name)), 200)])),
    options: el.localName === "select" ? [.../** @type {HTMLSelectElement} */ (el).options].map((option) => squash(option.label)) : undefined,
    styles: Object.fromEntries(properties.map((name) => [name, style.getPropertyValue(name)])),
  };
}

/** @param {Stored[]} saved A login's web storage. Only the entry for this document's origin is loaded. */
function seedStorage(saved) {
  const own = saved.find((stored) => stored.origin === location.origin);
  for (const [key, value] of Object.entries(own?.local ?? {})) localStorage.setItem(key, value);
  for (const [key, value] of Object.entries(own?.session ?? {})) sessionStorage.setItem(key, value);
  restoreDatabases(saved);
}

/** @returns {Promise<string[]>} */
async function listDatabases() {
  try {
    return (await indexedDB.databases()).map(({ name }) => squash(name));
  } catch {
    return []; // The document may not use storage.
  }
}
