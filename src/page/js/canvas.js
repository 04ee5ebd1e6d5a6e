// The text that a page draws on 2D canvases. It is recorded as it is drawn, since only pixels are left afterwards.

/**
 * @typedef {{left: number, top: number, right: number, bottom: number}} Edges
 * @typedef {{x: number, y: number}} Point
 * @typedef {Pick<DOMMatrix, "a" | "b" | "c" | "d" | "e" | "f">} Transform
 * @typedef {Edges & {text: string, start: Point, end: Point}} DrawnText In the canvas's own pixels. `start` and `end` are the ends
 *   of its baseline.
 * @typedef {{texts: Map<string, DrawnText>, rows: Map<number, Map<string, DrawnText>>, isCut: boolean, wording: string, isDue: boolean}} Drawing
 *   `rows` has the same texts by height, so that erasing a small box is quick. `wording` is all of its text when that was last compared.
 * @typedef {CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D} Context2D
 */

const DRAWING = Symbol.for("pwg.drawing");

/** The most texts that are kept of one canvas. */
const MOST_DRAWN = 2000;

/** An outline or a shadow draws the same text again, a little away. So places are rounded to this many pixels. */
const PLACE_STEP = 4;

/** @type {(pixels: number) => number} */
const stepAt = (pixels) => Math.round(pixels / PLACE_STEP);

/** A filled rectangle that is thinner than this, in pixels, is a line and hides no text. */
const THINNEST_COVER = 6;

/** @type {(canvas: object) => Drawing | undefined} */
const drawingOf = (canvas) => Reflect.get(canvas, DRAWING);

/**
 * @param {Edges} outer
 * @param {Edges} inner
 * @returns {boolean} Whether the middle of `inner` lies in `outer`.
 */
function holdsMiddle(outer, inner) {
  const x = (inner.left + inner.right) / 2;
  const y = (inner.top + inner.bottom) / 2;
  return x >= outer.left && x <= outer.right && y >= outer.top && y <= outer.bottom;
}

/** @type {(point: Point, transform: Transform) => Point} */
const transformPoint = ({ x, y }, { a, b, c, d, e, f }) => ({ x: a * x + c * y + e, y: b * x + d * y + f });

/** @type {(rectangle: number[]) => Edges} A width or height may be negative. */
const edgesOf = ([x, y, width, height]) => ({ left: Math.min(x, x + width), top: Math.min(y, y + height), right: Math.max(x, x + width), bottom: Math.max(y, y + height) });

/**
 * @param {Edges} edges
 * @param {Transform} transform
 * @returns {Edges} The upright box around the transformed one.
 */
function transformEdges({ left, top, right, bottom }, { a, b, c, d, e, f }) {
  return {
    left: Math.min(a * left, a * right) + Math.min(c * top, c * bottom) + e,
    top: Math.min(b * left, b * right) + Math.min(d * top, d * bottom) + f,
    right: Math.max(a * left, a * right) + Math.max(c * top, c * bottom) + e,
    bottom: Math.max(b * left, b * right) + Math.max(d * top, d * bottom) + f,
  };
}

/**
 * Counts other words on a visible canvas as a change of the page, once the script that draws has ended.
 * @param {HTMLCanvasElement | OffscreenCanvas} canvas
 * @param {Drawing} drawing
 */
function noteRedrawn(canvas, drawing) {
  if (drawing.isDue || !("isConnected" in canvas)) return;
  drawing.isDue = true;
  native.queueMicrotask(() => {
    drawing.isDue = false;
    const wording = Array.from(drawing.texts.values(), ({ text }) => text).join("\n");
    if (wording !== drawing.wording && canvas.isConnected && !isTicking(canvas, native.now())) pulse.changes++;
    drawing.wording = wording;
  });
}

/**
 * @param {Context2D} context
 * @param {DrawnText} drawn
 * @param {DOMMatrix} matrix From the coordinates of `drawn` to the canvas's pixels.
 */
function addDrawnText({ canvas }, drawn, { a, b, c, d, e, f }) {
  const transform = { a, b, c, d, e, f }; // Each property of a matrix is slow to read.
  const { left, top, right, bottom } = transformEdges(drawn, transform);
  const placed = { text: drawn.text, left, top, right, bottom, start: transformPoint(drawn.start, transform), end: transformPoint(drawn.end, transform) };
  if (!holdsMiddle({ left: 0, top: 0, right: canvas.width, bottom: canvas.height }, placed)) return;
  if (!drawingOf(canvas)) Object.defineProperty(canvas, DRAWING, { value: { texts: new Map(), rows: new Map(), isCut: false, wording: "", isDue: false } });
  const drawing = /** @type {Drawing} */ (drawingOf(canvas));
  const row = stepAt((top + bottom) / 2);
  const key = `${stepAt((left + right) / 2)} ${row} ${placed.text}`;
  if (drawing.texts.size < MOST_DRAWN) {
    drawing.texts.set(key, placed);
    drawing.rows.set(row, (drawing.rows.get(row) ?? new Map()).set(key, placed));
  } else drawing.isCut = true;
  pulse.hasCanvasText = true;
  noteRedrawn(canvas, drawing);
}

/**
 * @param {Context2D} context
 * @param {any[]} args Those of `fillText`.
 */
function noteDrawnText(context, [given, x, y, widest]) {
  const drawing = drawingOf(context.canvas);
  if (context.globalAlpha === 0 || (drawing?.isCut && drawing.texts.size === MOST_DRAWN)) return;
  const text = String(given);
  const measured = context.measureText(text);
  const squeezed = widest < measured.width ? widest / measured.width : 1;
  const isRtl = context.direction === "rtl";
  const before = { left: 0, center: 0.5, right: 1, start: Number(isRtl), end: Number(!isRtl) }[context.textAlign] * measured.width * squeezed;
  const [left, right] = [x - before, x - before + measured.width * squeezed];
  const [top, bottom] = [y - measured.fontBoundingBoxAscent, Number(y) + measured.fontBoundingBoxDescent];
  addDrawnText(context, { text, left, top, right, bottom, start: { x: left, y }, end: { x: right, y } }, context.getTransform());
}

/**
 * Forgets the texts of a canvas whose middle lies in a box, or all of them.
 * @param {HTMLCanvasElement | OffscreenCanvas} canvas
 * @param {() => Edges} [box]
 */
function eraseTexts(canvas, box) {
  const drawing = drawingOf(canvas);
  if (!drawing?.texts.size) return;
  const edges = box?.() ?? { left: -Infinity, top: -Infinity, right: Infinity, bottom: Infinity };
  const [first, last] = [stepAt(edges.top), stepAt(edges.bottom)];
  drawing.rows.forEach((texts, row) => {
    if (row < first || row > last) return;
    texts.forEach((drawn, key) => holdsMiddle(edges, drawn) && texts.delete(key) && drawing.texts.delete(key));
    if (texts.size === 0) drawing.rows.delete(row);
  });
  drawing.isCut &&= drawing.texts.size > 0;
  noteRedrawn(canvas, drawing);
}

/**
 * @param {Context2D} context
 * @param {number[]} rectangle
 */
function eraseUnder(context, rectangle) {
  eraseTexts(context.canvas, () => transformEdges(edgesOf(rectangle.map(Number)), context.getTransform()));
}

/**
 * Libraries draw their labels on a canvas that is not shown, and copy parts of it to one that is.
 * @param {Context2D} context
 * @param {any[]} args Those of `drawImage`.
 */
function copyTexts(context, [source, ...numbers]) {
  const texts = drawingOf(source)?.texts;
  if (!texts?.size || context.globalAlpha === 0) return;
  const whole = [0, 0, source.width, source.height];
  const [from, to] = numbers.length === 8 ? [numbers.slice(0, 4), numbers.slice(4)] : [whole, [...numbers, ...whole.slice(numbers.length)]];
  const matrix = context.getTransform().translate(to[0], to[1]).scale(to[2] / from[2], to[3] / from[3]).translate(-from[0], -from[1]);
  const part = edgesOf(from);
  for (const drawn of [...texts.values()]) if (holdsMiddle(part, drawn)) addDrawnText(context, drawn, matrix);
}

function hookCanvases() {
  /** @type {Record<string, (context: Context2D, args: any[]) => void>} */
  const afterwards = {
    fillText: noteDrawnText,
    strokeText: noteDrawnText,
    drawImage: copyTexts,
    clearRect: eraseUnder,
    fillRect(context, rectangle) {
      if (!drawingOf(context.canvas)?.texts.size || Math.min(Math.abs(rectangle[2]), Math.abs(rectangle[3])) < THINNEST_COVER) return;
      // The browser writes an opaque colour, and no other, as #rrggbb.
      const isOpaque = context.globalAlpha === 1 && context.globalCompositeOperation === "source-over" && String(context.fillStyle).startsWith("#");
      if (isOpaque) eraseUnder(context, rectangle);
    },
    putImageData: ({ canvas }, [pixels, x, y]) => eraseTexts(canvas, () => edgesOf([x, y, pixels.width, pixels.height])),
    reset: ({ canvas }) => eraseTexts(canvas),
  };
  for (const { prototype } of [CanvasRenderingContext2D, OffscreenCanvasRenderingContext2D]) {
    for (const [name, record] of Object.entries(afterwards)) {
      intercept(prototype, name, (original, self, args) => {
        Reflect.apply(original, self, args);
        record(self, args);
      });
    }
  }
  // Setting a canvas's size clears it.
  for (const { prototype } of [HTMLCanvasElement, OffscreenCanvas]) {
    for (const side of ["width", "height"]) {
      interceptAccessor(prototype, side, "set", (original, self, args) => {
        Reflect.apply(original, self, args);
        eraseTexts(self);
      });
    }
  }
}

/**
 * @param {DrawnText} word
 * @param {DrawnText} next
 * @returns {boolean} Whether `next` is a further letter of a text that is drawn letter by letter.
 */
function continuesText(word, next) {
  const gap = Math.hypot(next.start.x - word.end.x, next.start.y - word.end.y);
  return [...next.text].length === 1 && gap < (next.bottom - next.top) / 6;
}

/**
 * @param {HTMLElement} el
 * @returns {{text: string, rect: DOMRect}[]} The texts that it shows if it is a canvas, with their boxes in its document's viewport.
 */
function textsOnCanvas(el) {
  /** @type {DrawnText[]} */
  const joined = [];
  for (const next of drawingOf(el)?.texts.values() ?? []) {
    const word = joined.at(-1);
    if (!word || !continuesText(word, next)) joined.push({ ...next });
    else Object.assign(word, { text: word.text + next.text, end: next.end, right: Math.max(word.right, next.right), top: Math.min(word.top, next.top), bottom: Math.max(word.bottom, next.bottom) });
  }
  if (joined.length === 0) return [];
  const { width, height } = /** @type {HTMLCanvasElement} */ (el);
  const box = contentBoxOf(el);
  const [across, down] = [box.width / width, box.height / height];
  return joined
    .map(({ text, left, top, right, bottom }) => ({
      text: shorten(squash(text), MAX_VALUE),
      rect: new DOMRect(box.left + left * across, box.top + top * down, (right - left) * across, (bottom - top) * down),
    }))
    .filter(({ text }) => text && box.width > 0);
}

/**
 * @param {HTMLElement} el
 * @returns {DOMRect} Its box without border and padding.
 */
function contentBoxOf(el) {
  const { right, bottom } = el.getBoundingClientRect();
  const { x, y } = cornerOf(el);
  const { paddingRight, paddingBottom, borderRightWidth, borderBottomWidth } = getComputedStyle(el);
  return new DOMRect(x, y, right - x - parseFloat(paddingRight) - parseFloat(borderRightWidth), bottom - y - parseFloat(paddingBottom) - parseFloat(borderBottomWidth));
}

/**
 * @param {VisibleNode} root
 * @returns {VisibleNode[]} The visible canvases on which text has been drawn.
 */
function canvasesWithText(root) {
  return pulse.hasCanvasText ? findAll(root, ({ el, tag }) => tag === "canvas" && Boolean(drawingOf(el)?.texts.size)) : [];
}

/**
 * @param {VisibleNode} root
 * @param {string[]} cuts
 * @returns {Block[]} A block for each text on a canvas.
 */
function readCanvasBlocks(root, cuts) {
  const canvases = canvasesWithText(root);
  if (canvases.some(({ el }) => drawingOf(el)?.isCut)) cuts.push(`Only the first ${MOST_DRAWN} texts of a canvas were kept.`);
  const blocks = canvases.flatMap(({ el, navigation }) => textsOnCanvas(el).map(({ text }) => ({ text, navigation: navigation || undefined })));
  new Limiter(cuts).fit([blocks], "texts on canvases", MAX_TEXT);
  return blocks;
}

/**
 * @param {HTMLElement} el
 * @returns {{text: string, box: Box, ref: number}[]} The texts of a canvas, each with a ref that follows it when it is drawn elsewhere.
 */
function textsWithRefs(el) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  return textsOnCanvas(el).map(({ text, rect }) => {
    const earlier = counts.get(text) ?? 0;
    counts.set(text, earlier + 1);
    const find = (/** @type {HTMLElement} */ canvas) => textsOnCanvas(canvas).filter((one) => one.text === text)[earlier]?.rect;
    return { text, box: boxAround([rect], el.ownerDocument), ref: refOfPart(el, `${earlier} ${text}`, find) };
  });
}

/** @returns {{text: string, box: Box, ref: number}[]} */
function readCanvasTexts() {
  const root = pulse.hasCanvasText ? seePage() : null;
  return root ? canvasesWithText(root).flatMap(({ el }) => textsWithRefs(el)) : [];
}
