// The text that a page shows, with bounding boxes in top viewport pixels. Used to mask screenshots.

const PRIVATE_FIELD = /password|one-time-code|cc-(number|csc)/;

/** @type {Set<HTMLInputElement>} The fields that have held a password, even if they show it now. */
const privateFields = new Set();

/**
 * @param {Element} el
 * @returns {boolean} Whether the element is a field whose value pwg must never reveal.
 */
function isPrivate(el) {
  const input = /** @type {HTMLInputElement} */ (el);
  if (el.localName === "input" && PRIVATE_FIELD.test(`${input.type} ${el.getAttribute("autocomplete")}`)) privateFields.add(input);
  return privateFields.has(input);
}

/** @returns {VisibleNode | null} */
function seePage() {
  return document.body ? see(document.body, null, 0) : null;
}

/** @typedef {[number, number, number, number]} Box Left, top, width and height. */

/**
 * @param {DOMRect[]} rects
 * @param {Document} owner
 * @returns {Box} The bounding box of all the rectangles, in the top viewport.
 */
function boxAround(rects, owner) {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const rect of rects) {
    if (rect.width === 0 && rect.height === 0) continue;
    [left, top] = [Math.min(left, rect.left), Math.min(top, rect.top)];
    [right, bottom] = [Math.max(right, rect.right), Math.max(bottom, rect.bottom)];
  }
  if (left === Infinity) return [0, 0, 0, 0];
  const [width, height] = [right - left, bottom - top];
  for (let frame = owner.defaultView?.frameElement; frame; frame = frame.ownerDocument.defaultView?.frameElement) {
    const corner = cornerOf(frame);
    [left, top] = [left + corner.x, top + corner.y];
  }
  return [Math.round(left + placement.x), Math.round(top + placement.y), Math.round(width), Math.round(height)];
}

/** @param {HTMLElement} el */
const boxOf = (el) => boxAround([el.getBoundingClientRect()], el.ownerDocument);

/** @returns {{text: string, box: Box, ref: number}[]} Each run of text, in document order. */
function readTexts() {
  /** @type {{text: string, box: Box, ref: number}[]} */
  const texts = [];
  /** @type {DOMRect[]} */
  let rects = [];
  let line = "";
  /** @type {HTMLElement | null} */
  let first = null;

  function endLine() {
    const text = squash(line);
    if (text && first) texts.push({ text, box: boxAround(rects, first.ownerDocument), ref: refOf(first) });
    [line, rects, first] = ["", [], null];
  }

  /** @param {VisibleNode} node */
  function visit(node) {
    const { el, tag } = node;
    if (node.size === 0) return void (line += node.spaced ? " " : "");
    const breaks = node.spaced || tag === "iframe";
    if (breaks) endLine();
    const isCode = (tag === "pre" || tag === "code") && node.kids.length === 1 && typeof node.kids[0] === "string";
    const written = isCode ? [el] : [...drawnChildren(el, tag)].filter((kid) => kid.nodeType === Node.TEXT_NODE);
    let at = 0;
    for (const kid of node.kids) {
      if (typeof kid !== "string") {
        visit(kid);
        continue;
      }
      const source = written[at++];
      line += kid;
      if (!source || !kid.trim()) continue;
      const range = el.ownerDocument.createRange();
      range.selectNodeContents(source);
      rects.push(range.getBoundingClientRect());
      first ??= el;
    }
    if (breaks) endLine();
  }

  const root = seePage();
  if (!root) return texts;
  visit(root);
  endLine();
  return texts.concat(canvasesWithText(root).flatMap(({ el }) => textsWithRefs(el)));
}

/**
 * @param {VisibleNode} node
 * @returns {string} What it draws besides its text nodes: a value, options, an image's text, or CSS content.
 */
function drawnText({ el, tag }) {
  const input = /** @type {HTMLInputElement} */ (el);
  const texts = ["::before", "::after"].map((part) => getComputedStyle(el, part).content).filter((text) => text.includes('"'));
  if (tag === "select") {
    const select = /** @type {HTMLSelectElement} */ (el);
    for (const option of select.multiple || select.size > 1 ? select.options : select.selectedOptions) texts.push(option.label);
  } else if (FIELD_TAGS.has(tag)) {
    if (input.type !== "password") texts.push(input.value);
    texts.push(input.placeholder);
  } else if (tag === "img") {
    texts.push(el.getAttribute("alt") ?? "");
  }
  return squash(texts.join(" "));
}

/**
 * Reads everything that might show a secret. Rust does the matching, so no secret is sent to the page.
 * @param {number[]} read The frames from other origins that have been read by themselves.
 * @returns {object} As `page::picture::Shown` reads it.
 */
function readShown(read) {
  const runs = readTexts();
  /** @type {{text: string, box: Box}[]} */
  const drawn = [];
  /** @type {Box[]} */
  const unread = [];
  /** @type {Box[]} */
  const private_fields = [];

  /** @param {VisibleNode} node */
  function visit(node) {
    const { el } = node;
    const { value, type } = /** @type {HTMLInputElement} */ (el);
    const text = drawnText(node);
    if (text) drawn.push({ text, box: boxOf(el) });
    if (isPrivate(el) && type !== "password" && value) private_fields.push(boxOf(el));
    if (isForeignFrame(el) && !read.includes(refOf(el))) unread.push(boxOf(el));
    childrenOf(node).forEach(visit);
  }

  const root = seePage();
  if (root) visit(root);
  if (!root || lastLook.elements > MAX_ELEMENTS || lastLook.tooDeep) unread.push(boxOf(document.documentElement));
  return { runs, drawn, unread, private_fields, scale: devicePixelRatio * (visualViewport?.scale ?? 1) };
}
