// Frames from other origins. No script can look into one, so Rust calls the copy of these scripts
// that runs in it, and tells that copy where its frame is.

/** @typedef {{first_ref: number, selector: string, x: number, y: number}} Placement */

/** A frame narrower or lower than this, in pixels, only passes messages or counts visits. */
const SMALLEST_FRAME = 20;

/**
 * This document's first ref, the start of its selectors, and its corner in the top viewport.
 * @type {Placement}
 */
const placement = { first_ref: 0, selector: "", x: 0, y: 0 };

/**
 * @param {Element} el
 * @returns {boolean}
 */
function isForeignFrame(el) {
  return (el.localName === "iframe" || el.localName === "frame") && !Reflect.get(el, "contentDocument");
}

/**
 * @param {VisibleNode} root
 * @returns {object[]} The visible frames from other origins, as `page::SeenFrame` reads them.
 */
function readFrames(root) {
  const selectorOf = selectorMaker();
  const isShown = (/** @type {VisibleNode} */ { el }) => isForeignFrame(el) && Math.min(el.offsetWidth, el.offsetHeight) >= SMALLEST_FRAME;
  return findAll(root, isShown).map(({ el, layer, navigation }) => {
    const { src, sandbox } = /** @type {HTMLIFrameElement} */ (el);
    const { x, y } = cornerOf(el);
    const [left, top] = boxAround([new DOMRect(x, y, 1, 1)], el.ownerDocument);
    // Points and boxes in a scaled frame would be wrong, and without scripts no timer runs in one.
    const isScaled = Math.abs(el.getBoundingClientRect().width - el.offsetWidth) > 1;
    const runsScripts = !el.hasAttribute("sandbox") || sandbox?.contains("allow-scripts") !== false;
    return {
      ref: refOf(el),
      url: shorten(src.toWellFormed(), MAX_VALUE),
      selector: selectorOf(el),
      corner: { x: left, y: top },
      readable: runsScripts && !isScaled,
      layer: layer ? refOf(layer.el) : undefined,
      dialog: layer?.dialog ? layerTitle(layer) : undefined,
      navigation,
    };
  });
}

/** @returns {object[]} As `readFrames`, but quick on a page that has none. */
function listFrames() {
  const hasAny = [document, ...pulse.roots].some((root) => [...root.querySelectorAll("iframe, frame")].some(isForeignFrame));
  const root = hasAny ? seePage() : null;
  return root ? readFrames(root) : [];
}

/**
 * Tells the document of a frame where it is. It keeps the first range of refs that it was given.
 * @param {Placement} given
 * @returns {[number, object[]]} Its first ref, and its own frames.
 */
function enterFrame(given) {
  Object.assign(placement, given, { first_ref: placement.first_ref || given.first_ref });
  referred.length = Math.max(referred.length, placement.first_ref);
  return [placement.first_ref, listFrames()];
}

/**
 * Takes a point of a frame's viewport to this document's, unless something lies over it.
 * @param {{ref: number, at: {x: number, y: number}}} target
 * @returns {Promise<{at: {x: number, y: number}} | {covered: string} | "gone">}
 */
async function aimThroughFrame({ ref, at }) {
  // The browser finds the frame under the pointer in what it has last painted.
  await nextFrame();
  await nextFrame();
  const frame = referred[ref]?.deref();
  if (!frame?.isConnected) return "gone";
  const found = outOfFrames(at, frame);
  return "cover" in found ? { covered: nameOfCover(found.cover) } : { at: found };
}

/** @param {number} ref An element to scroll to the middle of its frame, and of those around it. */
async function centre(ref) {
  referred[ref]?.deref()?.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
  await nextFrame();
  await nextFrame();
}
