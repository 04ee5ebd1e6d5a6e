// Pictures and canvases whose text can be read only from their pixels, which `page/picture_text.rs` does.

/** A smaller picture, in pixels, is an icon or a portrait. */
const SMALLEST_PICTURE = { width: 64, height: 14 };

/** @type {[Element, number, number][]} The scroll positions that `showPicture` has changed. */
let scrolledForPicture = [];

/** @returns {{ref: number, source?: string, navigation: boolean}[]} `source` is the same wherever the picture is. A canvas has none. */
function listPictures() {
  const root = seePage();
  const isUnread = (/** @type {VisibleNode} */ { el, tag }) =>
    (tag === "canvas" ? !drawingOf(el)?.texts.size : tag === "img" && Reflect.get(el, "naturalWidth") > 0) &&
    el.offsetWidth >= SMALLEST_PICTURE.width &&
    el.offsetHeight >= SMALLEST_PICTURE.height;
  return (root ? findAll(root, isUnread) : []).map(({ el, navigation }) => {
    const url = /** @type {HTMLImageElement} */ (el).currentSrc;
    const source = url && url.length <= MAX_URL ? `${el.offsetWidth} ${url.toWellFormed()}` : undefined;
    return { ref: refOf(el), source, navigation };
  });
}

/**
 * Scrolls a picture into view. `restoreScroll` undoes that.
 * @param {number} ref
 * @returns {Promise<{box: Box, width: number} | null>} Its box and the viewport's width, unless something covers it.
 */
async function showPicture(ref) {
  const el = referred[ref]?.deref();
  if (!el?.isConnected) return null;
  for (let at = holderOf(el); at; at = holderOf(at) ?? Reflect.get(at, "defaultView")?.frameElement) {
    const box = /** @type {Element} */ (at);
    if (at.nodeType === Node.ELEMENT_NODE) scrolledForPicture.push([box, box.scrollLeft, box.scrollTop]);
  }
  el.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
  await nextFrame();
  const isCovered = "cover" in pointOn(el) && getComputedStyle(el).pointerEvents !== "none";
  return isCovered ? null : { box: boxOf(el), width: innerWidth };
}

function restoreScroll() {
  for (const [box, left, top] of scrolledForPicture.reverse()) box.scrollTo({ left, top, behavior: "instant" });
  scrolledForPicture = [];
}
