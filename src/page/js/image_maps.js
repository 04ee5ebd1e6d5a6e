// The areas of image maps, which are links that have no box of their own.

/** Points of a box, as shares of its sides, for finding one inside an area of any shape. */
const AREA_GRID = Array.from({ length: 81 }, (_, at) => [((at % 9) + 1) / 10, (Math.floor(at / 9) + 1) / 10]);

/**
 * @param {Element} picture
 * @returns {HTMLMapElement | undefined}
 */
function mapOf(picture) {
  const name = picture.getAttribute("usemap")?.split("#")[1];
  if (!name) return undefined;
  const maps = /** @type {Document} */ (picture.getRootNode()).querySelectorAll("map");
  return [...maps].find((map) => map.name === name || map.id === name);
}

/**
 * @param {HTMLElement} el
 * @returns {HTMLElement | undefined} The picture that shows it, if it is an area.
 */
function pictureOf(el) {
  if (el.localName !== "area") return undefined;
  const pictures = /** @type {Document} */ (el.getRootNode()).querySelectorAll("img");
  return [...pictures].find((picture) => mapOf(picture)?.contains(el) && picture.checkVisibility());
}

/**
 * @param {VisibleNode} picture
 * @returns {Candidate[]} A control for each area of its map.
 */
function areaCandidates(picture) {
  const areas = [...(mapOf(picture.el)?.querySelectorAll("area") ?? [])].filter((area) => area.hasAttribute("href"));
  return areas.flatMap((el) => {
    const text = squash(el.alt);
    const node = { ...picture, el, tag: "area", role: el.getAttribute("role") ?? "", kids: [text], size: text.length, text, spaced: true };
    return withoutLongUrl(linkCandidate(node)) ?? [];
  });
}

/**
 * @param {HTMLElement} el
 * @returns {DOMRect | undefined} The box around it in the viewport, if it is an area.
 */
function boxOfArea(el) {
  const picture = pictureOf(el)?.getBoundingClientRect();
  if (!picture) return undefined;
  const numbers = (el.getAttribute("coords")?.match(/-?[\d.]+/g) ?? []).map(Number);
  const shape = el.getAttribute("shape")?.toLowerCase() ?? "rect";
  if (shape === "default" || numbers.length < 3) return picture;
  const [x, y, radius] = numbers;
  const corners = shape.startsWith("circ") ? [x - radius, y - radius, x + radius, y + radius] : numbers;
  const [xs, ys] = [0, 1].map((axis) => corners.filter((_, at) => at % 2 === axis));
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  return new DOMRect(picture.left + left, picture.top + top, Math.max(...xs) - left, Math.max(...ys) - top);
}
