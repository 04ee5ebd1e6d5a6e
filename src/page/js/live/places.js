// Where things are: text and controls with their boxes, in the pixels of the top viewport.

/** @typedef {[number, number, number, number]} Box Left, top, width and height. */

/**
 * @param {DOMRect[]} rects
 * @param {Document} owner
 * @returns {Box} What holds them all.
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
  return [Math.round(left), Math.round(top), Math.round(width), Math.round(height)];
}

/**
 * @param {HTMLElement} el
 * @returns {HTMLElement} It, or the label that is drawn in place of a hidden input.
 */
function handleOf(el) {
  const label = /** @type {HTMLInputElement} */ (el).labels?.[0];
  if (!label?.checkVisibility()) return el;
  const { width, height } = el.getBoundingClientRect();
  const faded = el.matches("[type=checkbox], [type=radio]") && getComputedStyle(el).opacity === "0";
  return width <= 1 || height <= 1 || faded ? label : el;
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

  /** @param {Sight} node */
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
  if (root) visit(root);
  endLine();
  return texts;
}

/**
 * @param {Usable} usable
 * @param {Usable[]} fields
 * @param {Sight} root
 * @returns {number[]} The fields that are sent or read when a button is used.
 */
function inputsOf({ node, field, href }, fields, root) {
  if (field || href) return [];
  const { form, type } = /** @type {HTMLButtonElement} */ (node.el);
  if (form && type === "submit") return fields.filter((one) => Reflect.get(one.node.el, "form") === form || form.contains(one.node.el)).map((one) => refOf(one.node.el));
  // Without a form, a button goes with the fields in the smallest box that holds any.
  const limit = formNodeOf(node, root);
  for (let at = node.parent, climbed = 0; at && (limit !== root || climbed < 3); at = at.parent, climbed++) {
    const near = at.rich ? fields.filter((one) => closest(one.node, (up) => up === at)) : [];
    if (near.length > 0 || at === limit) return near.map((one) => refOf(one.node.el));
  }
  return [];
}

/**
 * @param {HTMLElement} el
 * @param {Box} box
 * @returns {boolean} Whether it is in the viewport, and something lies over it.
 */
function isCovered(el, [left, top, width, height]) {
  const inView = left + width > 0 && top + height > 0 && left < innerWidth && top < innerHeight;
  return inView && "cover" in pointOn(el);
}

/**
 * @param {{covers: boolean}} options Whether to find out which of them are covered.
 * @returns {object[]} All that can be used, as `live::Spot` reads it.
 */
function readSpots({ covers }) {
  const root = seePage();
  if (!root) return [];
  readStructure(root);
  readContent(root, []);
  const usable = [...findUsable(root).values()];
  const fields = usable.filter((one) => one.field).slice(0, MAX_FIELDS);
  return usable.map((one) => {
    const { node, role, name, hint, href, field } = one;
    const handle = handleOf(node.el);
    const box = boxOf(handle);
    return {
      ref: refOf(node.el),
      role,
      name,
      hint: hint ?? (squash(node.el.getAttribute("placeholder")) || undefined),
      href,
      field,
      value: (field && heldBy(one)) || undefined,
      conditions: conditionsOf(one),
      context: contextOf(node, name, false),
      box,
      in_dialog: node.layer?.dialog,
      covered: covers && isCovered(handle, box),
      private: field && isPrivate(node.el) && Reflect.get(node.el, "type") !== "password",
      inputs: inputsOf(one, fields, root),
    };
  });
}

/** @returns {object} The viewport and the document around it, as `live::Viewport` reads it. */
function readViewport() {
  const { scrollWidth, scrollHeight } = document.scrollingElement ?? document.documentElement;
  return { x: Math.round(scrollX), y: Math.round(scrollY), width: innerWidth, height: innerHeight, page_width: scrollWidth, page_height: scrollHeight };
}
