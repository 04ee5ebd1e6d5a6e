// What a person can see of the page, as one tree through shadow roots, slots and same-origin frames.
// The readers of controls, forms and content all work on this tree.

/**
 * @typedef {object} VisibleNode
 * @property {HTMLElement} el
 * @property {string} tag
 * @property {string} role The explicit role, if any.
 * @property {VisibleNode | null} parent
 * @property {(VisibleNode | string)[]} kids
 * @property {HTMLElement[] | null} hidden Children that are not shown.
 * @property {boolean} block Whether it starts a line.
 * @property {boolean} spaced Whether its text is set apart from its neighbours'.
 * @property {string} cursor
 * @property {boolean} floats Whether it is laid over the page.
 * @property {boolean} scrolls
 * @property {boolean} navigation Whether it is in a header, footer, sidebar or menu bar.
 * @property {boolean} live Whether it is in an alert, status message or tooltip.
 * @property {VisibleNode | null} layer The dialog, or fixed or sticky element, that contains it.
 * @property {boolean} dialog
 * @property {number} size The length of its text, roughly.
 * @property {boolean} rich Whether it is or contains a table, or a native field other than a checkbox.
 * @property {boolean} item Whether it is an item of a collection.
 * @property {string | null} text
 * @property {string} section The heading above it.
 * @property {VisibleNode} [standIn] For a hidden field, the widget that is shown in its place.
 */

const UNSEEN = new Set(["script", "style", "template", "noscript", "head", "title", "desc", "defs", "datalist", "area"]);
const FIELD_TAGS = new Set(["input", "select", "textarea"]);
const LANDMARK_ROLES = new Set(["navigation", "banner", "contentinfo", "complementary", "menubar"]);
const LANDMARK_NAME = /(^|\s)(\S*(side-?bar|nav-?bar|top-?bar|breadcrumbs?)|(\S*(site|main|top|global|app)[-_]*|\S+__)?(nav|header|footer))(\s|$)/i;
const DIALOG_NAME = /(^|[\s_-])(modal|dialog|lightbox)([\s_-]|$)/i;
const MESSAGE_NAME = /(^|[\s-])(tooltip|toasts?|snackbar|notifications?)(\s|$)/;
const EDITOR = "textarea, [contenteditable=true]";
const INTERACTIVE = "a[href], button, input, select, textarea, [role=menuitem], [role=button], [contenteditable]";

/** Elements nested deeper than this are not read, because the readers are recursive. */
const MAX_DEPTH = 400;
/** The most elements that are read. It is enough for the longest table that is kept whole. */
const MAX_ELEMENTS = 500000;

/** How many elements the last `see` traversal visited, and whether any was deeper than `MAX_DEPTH`. */
const lastLook = { elements: 0, tooDeep: false };

/**
 * @param {Element} el
 * @returns {string} Its id and classes.
 */
function namesOf(el) {
  return `${el.getAttribute("id") ?? ""} ${el.getAttribute("class") ?? ""}`;
}

/**
 * Whether an element is collapsed, transparent or positioned off screen.
 * @param {HTMLElement} el
 * @param {CSSStyleDeclaration} style
 * @param {boolean} floats
 * @param {boolean} clips
 * @returns {boolean}
 */
function isTuckedAway(el, style, floats, clips) {
  if (!floats && !clips) return false;
  if (style.opacity === "0" && style.pointerEvents === "none") return true;
  if (floats && style.clip === "rect(0px, 0px, 0px, 0px)") return true;
  const box = el.getBoundingClientRect();
  if (clips && (box.width <= 1 || box.height <= 1)) {
    // An element with no size can still contain a visible positioned element.
    return floats ? !el.querySelector("[role=dialog]") : el !== el.ownerDocument.body;
  }
  if (!floats || box.width === 0 || box.height === 0) return false;
  if (style.position === "fixed") {
    return box.right <= 0 || box.bottom <= 0 || box.left >= innerWidth || box.top >= innerHeight;
  }
  return (box.right + scrollX <= 0 && document.dir !== "rtl") || (box.bottom + scrollY <= 0 && el.offsetTop < 0);
}

/**
 * @param {VisibleNode} node
 * @returns {boolean}
 */
function isLandmark({ el, tag, role }) {
  if (tag === "nav" || LANDMARK_ROLES.has(role)) return true;
  const frames = tag === "header" || tag === "footer" || tag === "aside";
  if (!frames && (tag === "body" || !LANDMARK_NAME.test(namesOf(el)))) return false;
  if (el.closest("main, article, section, dialog, table, [role=main], [role=dialog]")) return false;
  // A wrapper of the whole page can have a class such as `has-sidebar`, but is not a landmark.
  const box = el.getBoundingClientRect();
  return !(box.width > innerWidth * 0.6 && box.height > innerHeight * 0.5) && !el.querySelector("main");
}

/**
 * @param {HTMLElement} el
 * @param {string} tag
 * @returns {Iterable<Node>} The nodes that are drawn inside it.
 */
function drawnChildren(el, tag) {
  const shadow = el.shadowRoot ?? Reflect.get(el, SHADOW);
  if (shadow) return shadow.childNodes;
  if (tag === "slot") return /** @type {HTMLSlotElement} */ (el).assignedNodes({ flatten: true });
  if (tag === "iframe" || tag === "frame") {
    const body = /** @type {HTMLIFrameElement} */ (el).contentDocument?.body;
    return body ? [body] : [];
  }
  if (tag === "details" && !el.hasAttribute("open")) return el.querySelectorAll(":scope > summary");
  if (FIELD_TAGS.has(tag) || (tag === "svg" && !el.querySelector("text, a, foreignObject"))) return [];
  return el.childNodes;
}

/**
 * Sets the properties that only non-inline elements have: landmark, layer and scrolling.
 * @param {VisibleNode} node
 * @param {CSSStyleDeclaration} style
 * @returns {boolean} Whether the box can be seen.
 */
function readBox(node, style) {
  const { el, role, tag } = node;
  const { position, overflowY } = style;
  const floats = position === "fixed" || position === "absolute";
  if (!FIELD_TAGS.has(tag) && isTuckedAway(el, style, floats, overflowY !== "visible")) return false;
  const message = floats && MESSAGE_NAME.test(namesOf(el));
  if ((message || role === "tooltip") && !el.querySelector(INTERACTIVE)) node.live = true;
  node.floats = floats;
  node.scrolls = overflowY === "auto" || overflowY === "scroll";
  const declared = tag === "dialog" || role === "dialog" || role === "alertdialog";
  node.dialog = declared || (floats && DIALOG_NAME.test(namesOf(el)));
  if (node.layer?.dialog && !declared) node.dialog = false;
  else if (node.dialog || position === "fixed" || position === "sticky") node.layer = node;
  if (node.dialog) node.navigation = false;
  else if (!node.navigation && !node.layer?.dialog) node.navigation = isLandmark(node);
  return true;
}

/**
 * @param {HTMLElement} el
 * @param {VisibleNode | null} parent
 * @param {number} depth
 * @returns {VisibleNode | null}
 */
function see(el, parent, depth) {
  const tag = el.localName;
  if (depth === 0) Object.assign(lastLook, { elements: 0, tooDeep: false });
  if (++lastLook.elements > MAX_ELEMENTS || UNSEEN.has(tag)) return null;
  if (depth > MAX_DEPTH) {
    lastLook.tooDeep = true;
    return null;
  }
  const style = getComputedStyle(el);
  const { display } = style;
  const role = el.getAttribute("role") ?? "";
  const inline = display === "inline" || display === "contents";
  /** @type {VisibleNode} */
  const node = {
    el,
    tag,
    role,
    parent,
    kids: [],
    hidden: null,
    block: !inline && !display.startsWith("inline"),
    spaced: !inline || tag === "br",
    cursor: style.cursor,
    floats: false,
    scrolls: false,
    navigation: parent?.navigation ?? false,
    live: parent?.live || role === "alert" || role === "status",
    layer: parent?.layer ?? null,
    dialog: false,
    size: 0,
    rich: tag === "table" || (FIELD_TAGS.has(tag) && el.getAttribute("type") !== "checkbox"),
    item: false,
    text: null,
    section: "",
  };
  if (display === "none" || style.visibility !== "visible" || (!inline && !readBox(node, style))) {
    if (parent) (parent.hidden ??= []).push(el);
    return null;
  }
  if ((tag === "pre" || tag === "code") && !(el.firstElementChild && el.querySelector(INTERACTIVE))) {
    // Read highlighted code as one string: its thousands of spans add no information.
    node.kids.push(el.textContent ?? "");
    node.size = el.textContent?.length ?? 0;
    return node;
  }
  const row = display.endsWith("flex") && style.flexDirection.startsWith("row");
  for (const child of drawnChildren(el, tag)) {
    if (lastLook.elements > MAX_ELEMENTS) break;
    if (child.nodeType === Node.TEXT_NODE) {
      const text = child.nodeValue ?? "";
      node.kids.push(text);
      node.size += text.trim().length;
    } else if (child.nodeType === Node.ELEMENT_NODE) {
      const kid = see(/** @type {HTMLElement} */ (child), node, depth + 1);
      if (!kid) continue;
      if (row && kid.size < 80 && !isHeading(kid)) kid.block = false;
      node.kids.push(kid);
      node.size += kid.size;
      node.rich ||= kid.rich;
    }
  }
  return node;
}

/**
 * @param {VisibleNode} node
 * @returns {boolean}
 */
function isHeading({ tag, role }) {
  return role === "heading" || (tag.length === 2 && tag[0] === "h" && tag[1] >= "1" && tag[1] <= "6");
}

/**
 * One line, without the glyphs of icon fonts or broken characters.
 * @param {string | null | undefined} text
 * @returns {string}
 */
function squash(text) {
  return (text ?? "").replace(/[\s\ue000-\uf8ff\u200b\ufeff]+/g, " ").trim().toWellFormed();
}

/**
 * @param {string} text
 * @param {number} length
 * @returns {string}
 */
function shorten(text, length) {
  return text.length > length ? `${text.slice(0, length - 1).toWellFormed()}…` : text;
}

/**
 * @param {VisibleNode | string} node
 * @param {(node: VisibleNode) => boolean} [omit]
 * @returns {string}
 */
function rawText(node, omit) {
  if (typeof node === "string") return node;
  let text = "";
  for (const kid of node.kids) {
    if (typeof kid === "string" || !omit?.(kid)) text += rawText(kid, omit);
  }
  return node.spaced ? ` ${text} ` : text;
}

/**
 * @param {VisibleNode} node
 * @returns {string} Its visible text, on one line.
 */
function textOf(node) {
  return (node.text ??= squash(rawText(node)));
}

/**
 * @param {VisibleNode} node
 * @returns {VisibleNode[]}
 */
function childrenOf(node) {
  return /** @type {VisibleNode[]} */ (node.kids.filter((kid) => typeof kid !== "string"));
}

/**
 * The outermost nodes below `node` that pass a test, in document order.
 * @param {VisibleNode} node
 * @param {(node: VisibleNode) => boolean} test
 * @param {VisibleNode[]} [found]
 * @returns {VisibleNode[]}
 */
function findAll(node, test, found = []) {
  for (const kid of node.kids) {
    if (typeof kid === "string") continue;
    if (test(kid)) found.push(kid);
    else findAll(kid, test, found);
  }
  return found;
}

/**
 * @param {VisibleNode | null} node
 * @param {(node: VisibleNode) => boolean} test
 * @returns {VisibleNode | null} The node or its nearest ancestor that passes a test.
 */
function closest(node, test) {
  while (node && !test(node)) node = node.parent;
  return node;
}
