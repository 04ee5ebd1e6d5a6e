// The canvases of a page, and the objects in its stores that have coordinates.

const MOST_OBJECTS = 500;
/** How many values of the stores are searched, and how deep. */
const MOST_SEARCHED = 50000;
const DEEPEST_OBJECT = 10;

const POSITION_KEYS = ["position", "pos", "location", "point", "coordinates", "coords"];
const LABEL_KEYS = ["label", "name", "title", "text", "id"];

/**
 * @param {any} value
 * @returns {Point | undefined}
 */
function ownPosition(value) {
  const [x, y] = Array.isArray(value) ? (value.length === 2 ? value : []) : [value?.x ?? value?.left, value?.y ?? value?.top];
  return Number.isFinite(x) && Number.isFinite(y) ? { x, y } : undefined;
}

/**
 * @param {any} value
 * @returns {string | undefined}
 */
function labelOfObject(value) {
  const label = LABEL_KEYS.flatMap((key) => [value[key], value.data?.[key]]).find((one) => typeof one === "number" || (typeof one === "string" && one));
  return label === undefined ? undefined : shorten(squash(String(label)), MAX_VALUE);
}

/** @returns {{objects: object[], is_cut: boolean}} The outermost objects that have a position, nearest to a store's root first. */
function findPlacedObjects() {
  const objects = [];
  const seen = new Set();
  const due = findStores().map(({ kind, name, state }) => ({ value: /** @type {any} */ (state()), path: name ?? kind, depth: 0 }));
  for (const { value, path, depth } of due) {
    if (objects.length === MOST_OBJECTS) break;
    if (typeof value !== "object" || !value || value instanceof Node || ArrayBuffer.isView(value) || seen.has(value)) continue;
    seen.add(value);
    try {
      const position = Array.isArray(value) ? undefined : [value, ...POSITION_KEYS.map((key) => value[key])].map(ownPosition).find(Boolean);
      if (position && depth > 0) {
        const [width, height] = [value.width ?? value.w, value.height ?? value.h].map((length) => (Number.isFinite(length) ? length : undefined));
        objects.push({ path: path.toWellFormed(), label: labelOfObject(value), ...position, width, height });
      } else if (depth < DEEPEST_OBJECT) {
        const entries = value instanceof Map || value instanceof Set ? [...value.entries()] : Object.entries(value);
        for (const [at, [key, inner]] of entries.slice(0, MOST_SEARCHED - due.length).entries()) {
          due.push({ value: inner, path: `${path}.${typeof key === "object" ? at : String(key)}`, depth: depth + 1 });
        }
      }
    } catch {
      // A getter threw, or the object is from another origin.
    }
  }
  return { objects, is_cut: objects.length === MOST_OBJECTS || due.length >= MOST_SEARCHED };
}

/** @returns {object} As `live::see::canvas::Canvases` reads it. */
function readCanvases() {
  const root = seePage();
  const shown = root ? findAll(root, ({ el, tag }) => tag === "canvas" && el.offsetWidth > 1) : [];
  const canvases = shown.map(({ el }) => ({ ref: refOf(el), box: boxOf(el), texts: textsOnCanvas(el).length, cut: drawingOf(el)?.isCut ?? false }));
  return { canvases, ...(canvases.length > 0 ? findPlacedObjects() : {}) };
}
