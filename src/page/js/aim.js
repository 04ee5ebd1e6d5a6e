// Finding the point at which real input reaches an element.

/**
 * @param {Node} node
 * @returns {Node | null} The node's parent in the rendered tree, through slots and shadow roots.
 */
function holderOf(node) {
  // A form's own `parentNode` may be one of its fields.
  const parent = Reflect.get(Object.getPrototypeOf(node), "parentNode", node);
  return Reflect.get(node, "assignedSlot") ?? parent ?? (node.nodeType === Node.DOCUMENT_FRAGMENT_NODE ? Reflect.get(node, "host") : null);
}

/**
 * @param {Element} hit
 * @param {HTMLElement} el
 * @returns {boolean} Whether `hit` is a file input that is laid over this button, to take its clicks.
 */
function isOwnFileInput(hit, el) {
  if (!hit.matches("input[type=file]")) return false;
  const own = el.getBoundingClientRect();
  // Such an input is often far larger than the button, and is clipped by its parent.
  return [hit, hit.parentElement].some((box) => {
    const { width = Infinity, height = Infinity } = box?.getBoundingClientRect() ?? {};
    return width <= own.width * 1.5 + 20 && height <= own.height * 1.5 + 20;
  });
}

/**
 * @param {HTMLElement} el
 * @param {number} x
 * @param {number} y
 * @returns {Element | null} What lies over the element at a point of its document, if anything.
 */
function coverAt(el, x, y) {
  let hit = el.ownerDocument.elementFromPoint(x, y);
  for (;;) {
    /** @type {Element | null | undefined} */
    const inner = hit && (hit.shadowRoot ?? Reflect.get(hit, SHADOW))?.elementFromPoint(x, y);
    if (!inner || inner === hit) break;
    hit = inner;
  }
  for (let at = /** @type {Node | null} */ (hit); at; at = holderOf(at)) if (at === el) return null;
  // For slotted text, `elementFromPoint` returns the shadow host.
  if (hit && hit === Reflect.get(el.getRootNode(), "host")) return null;
  if (hit && isOwnFileInput(hit, el)) return null;
  // A drawing may be a stack of canvases, of which the top one or their holder takes the input.
  if (el.localName === "canvas" && (hit === el.parentNode || (hit?.localName === "canvas" && hit.parentNode === el.parentNode))) return null;
  return hit?.closest("label")?.control === el ? null : (hit ?? el.ownerDocument.documentElement);
}

/**
 * @param {Element} frame
 * @returns {{x: number, y: number}} The top left corner of the frame's content, in the parent's viewport.
 */
function cornerOf(frame) {
  const outer = frame.getBoundingClientRect();
  const style = getComputedStyle(frame);
  return { x: outer.left + frame.clientLeft + parseFloat(style.paddingLeft), y: outer.top + frame.clientTop + parseFloat(style.paddingTop) };
}

/**
 * @param {HTMLElement} el
 * @param {DOMRect} [part] The part of it to point at.
 * @returns {{x: number, y: number} | {cover: Element}} A point of the top document.
 */
function pointOn(el, part) {
  const box = part ?? boxOfArea(el) ?? [...el.getClientRects()].find((rect) => rect.width > 0 && rect.height > 0) ?? el.firstElementChild?.getBoundingClientRect() ?? el.getBoundingClientRect();
  const view = el.ownerDocument.defaultView ?? window;
  const [left, right] = [Math.max(box.left, 0), Math.min(box.right, view.innerWidth)];
  const [top, bottom] = [Math.max(box.top, 0), Math.min(box.bottom, view.innerHeight)];
  const shares = [[0.5, 0.5], [0.15, 0.5], [0.85, 0.5], [0.5, 0.15], ...(el.localName === "area" ? AREA_GRID : [])];
  const points = shares.map(([across, down]) => ({
    x: left + (right - left) * across,
    y: top + (bottom - top) * down,
  }));
  const open = points.filter(({ x, y }) => !coverAt(el, x, y));
  // A row or header can hold controls of its own, and the click must not land on one.
  const innerAt = (/** @type {{x: number, y: number}} */ { x, y }) => {
    const inner = el.ownerDocument.elementFromPoint(x, y)?.closest(INTERACTIVE);
    return inner && inner !== el && el.contains(inner) ? inner : null;
  };
  // A CSS-only menu is opened by a transparent checkbox that covers its trigger, and a file
  // is asked for by a transparent file input that covers its button.
  const isLatch = (/** @type {Element | null} */ inner) => inner?.matches("[type=checkbox], [type=file]") && getComputedStyle(inner).opacity === "0";
  const point = open.find((at) => !innerAt(at)) ?? open.find((at) => isLatch(innerAt(at)));
  if (!point) return { cover: coverAt(el, points[0].x, points[0].y) ?? el.querySelector(INTERACTIVE) ?? el };
  return outOfFrames(point, view.frameElement);
}

/**
 * @param {{x: number, y: number}} point A point of a frame's viewport. It is changed.
 * @param {Element | null} inner That frame.
 * @returns {{x: number, y: number} | {cover: Element}} The point in the outermost document of this origin.
 */
function outOfFrames(point, inner) {
  for (let frame = inner; frame; frame = frame.ownerDocument.defaultView?.frameElement ?? null) {
    const corner = cornerOf(frame);
    point.x += corner.x;
    point.y += corner.y;
    const cover = coverAt(/** @type {HTMLElement} */ (frame), point.x, point.y);
    if (cover) return { cover };
  }
  return point;
}

/** @param {Event} event */
const preventBrowserMenu = (event) => event.preventDefault();

/**
 * @param {Element} cover
 * @returns {string}
 */
function nameOfCover(cover) {
  const text = cover.matches("html, body") ? "" : squash(/** @type {HTMLElement} */ (cover).innerText);
  return shorten(text || squash(cover.getAttribute("aria-label")) || `<${squash(`${cover.localName} ${namesOf(cover)}`)}>`, 80);
}

/**
 * Brings a part of a picture or canvas into view, as that may be larger than the window.
 * @param {HTMLElement} el
 * @param {DOMRect | undefined} box
 */
function scrollToPart(el, box) {
  const view = el.ownerDocument.defaultView;
  if (!box || !view) return;
  view.scrollBy({ left: box.left + (box.width - view.innerWidth) / 2, top: box.top + (box.height - view.innerHeight) / 2, behavior: "instant" });
}

/**
 * Scrolls an element into view if need be, and says where to point, or what is in the way.
 * @param {{ref: number, gesture: string}} target `gesture` is a `model::Gesture`.
 * @returns {Promise<{at: {x: number, y: number}} | {covered: string} | "gone">}
 */
async function aim({ ref, gesture }) {
  const target = referred[ref]?.deref();
  const el = gesture === "choose" ? target?.closest("select") : target;
  const drawn = el && (pictureOf(el) ?? el);
  if (!el?.isConnected || !drawn?.getClientRects().length) return "gone";
  const part = () => partBoxes.get(ref)?.(el);
  if (partBoxes.has(ref) && !part()) return "gone";
  let found = pointOn(el, part());
  if ("cover" in found) {
    drawn.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
    scrollToPart(el, part() ?? boxOfArea(el));
    // The browser hit-tests input against the last painted frame, so wait for a new one.
    await nextFrame();
    await nextFrame();
    if (partBoxes.has(ref) && !part()) return "gone";
    found = pointOn(el, part());
  }
  if ("cover" in found) return { covered: nameOfCover(found.cover) };
  beginAction();
  pulse.tooltips = gesture === "hover" ? "now" : "never";
  // The browser's own menu would swallow the input that follows.
  if (gesture === "right_click") el.ownerDocument.defaultView?.addEventListener("contextmenu", preventBrowserMenu, { once: true });
  return { at: found };
}

/**
 * Selects what a field holds, so that typing replaces it.
 * @param {number} ref
 */
function selectContents(ref) {
  const field = /** @type {HTMLInputElement | undefined} */ (referred[ref]?.deref());
  field?.focus();
  if (field?.isContentEditable) field.ownerDocument.getSelection()?.selectAllChildren(field);
  else field?.select?.();
}
