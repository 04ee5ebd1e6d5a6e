// The positions of controls: their bounding boxes, in top viewport pixels.

/**
 * @param {HTMLElement} el
 * @returns {HTMLElement} The element, or the label or widget that is drawn in place of a hidden field.
 */
function handleOf(el) {
  const widget = standInOf(el);
  if (widget) return widget;
  const label = /** @type {HTMLInputElement} */ (el).labels?.[0];
  if (!label?.checkVisibility()) return el;
  const { width, height } = el.getBoundingClientRect();
  const faded = el.matches("[type=checkbox], [type=radio]") && getComputedStyle(el).opacity === "0";
  return width <= 1 || height <= 1 || faded ? label : el;
}

/**
 * @param {Usable} usable
 * @param {Usable[]} fields
 * @param {VisibleNode} root
 * @returns {number[]} The fields that are sent or read when a button is used.
 */
function inputsOf({ node, field, href }, fields, root) {
  if (field || href) return [];
  const { form, type } = /** @type {HTMLButtonElement} */ (node.el);
  if (form && type === "submit") return fields.filter((one) => Reflect.get(one.node.el, "form") === form || form.contains(one.node.el)).map((one) => refOf(one.node.el));
  // Without a form, a button belongs to the fields of its nearest ancestor that has any.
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
function isCovered(el, [x, y, width, height]) {
  const [left, top] = [x - placement.x, y - placement.y];
  const inView = left + width > 0 && top + height > 0 && left < innerWidth && top < innerHeight;
  return inView && "cover" in pointOn(el);
}

/**
 * @param {{covers: boolean}} options Whether to find out which elements are covered.
 * @returns {object[]} Every usable element, as `live::Spot` reads it.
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

/**
 * @param {Box[]} boxes The boxes of words that were read from pixels.
 * @returns {(number | null)[]} A ref for each, by which it can be clicked. There is none in a frame from another origin.
 */
function refsOfBoxes(boxes) {
  return boxes.map(([left, top, width, height]) => {
    const ref = refAt({ x: left + width / 2, y: top + height / 2 });
    const el = ref === null ? undefined : elementOf(ref);
    if (!el || isForeignFrame(el)) return null;
    const [outerLeft, outerTop] = boxOf(el);
    const [x, y] = [left - outerLeft, top - outerTop];
    const find = (/** @type {HTMLElement} */ holder) => {
      const outer = holder.getBoundingClientRect();
      return new DOMRect(outer.left + x, outer.top + y, width, height);
    };
    return refOfPart(el, String([x, y, width, height]), find);
  });
}
