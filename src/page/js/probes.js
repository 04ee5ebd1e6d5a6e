// Small queries about elements identified by a selector or a ref.

const PAGERS = "[class*=pagina i], [class*=pager i], [class*=paging i], [aria-label*=pagina i], [id*=pagina i], [id*=pager i]";

/**
 * @param {{selector: string, elements: number[]}} question
 * @returns {number[]} Those of the elements that are, or lie in, something that the selector finds.
 */
function within({ selector, elements }) {
  const deep = selector.includes(" >>> ") ? referred[select(selector) ?? -1]?.deref() : undefined;
  const boxes = new Set(/** @type {Iterable<Node | undefined>} */ (selector.includes(" >>> ") ? [deep] : document.querySelectorAll(selector)));
  return elements.filter((ref) => {
    /** @type {Node | null | undefined} */
    let at = referred[ref]?.deref();
    while (at && !boxes.has(at)) at = holderOf(at) ?? Reflect.get(at, "defaultView")?.frameElement;
    return Boolean(at);
  });
}

/**
 * @param {string} selector
 * @returns {boolean} Whether the selector matches a visible element that is not empty.
 */
function shows(selector) {
  const el = referred[select(selector) ?? -1]?.deref();
  const filled = `${INTERACTIVE}, img, svg, canvas, video, iframe`;
  return Boolean(el?.checkVisibility({ visibilityProperty: true }) && (squash(el.innerText) || el.matches(filled) || el.querySelector(filled)));
}

/** @returns {string} The page's visible text, then the name of each control that is not named by its text. */
function readWording() {
  const root = seePage();
  if (!root) return "";
  const controls = findAll(root, (node) => node.el.matches(INTERACTIVE) && (node.el.hasAttribute("aria-label") || !textOf(node)));
  return [textOf(root), ...readCanvasBlocks(root, []).map(({ text }) => text), ...controls.map((node) => accessibleName(node.el))].join("\n");
}

const readUrl = () => location.href;

/**
 * @param {number} ref
 * @returns {string} The kind of field that an element is, if any.
 */
function kindOfField(ref) {
  const el = referred[ref]?.deref();
  const node = el && see(el, null, 0);
  return (node && fieldKind(node)) || (el?.matches("input, select, textarea") ? Reflect.get(el, "type") : "");
}

/**
 * @param {number[]} controls
 * @returns {object} As `page::Pager` reads it.
 */
function readPager(controls) {
  const among = (/** @type {string} */ selector) => within({ selector, elements: controls });
  const numbers = [...document.querySelectorAll(`:is(${PAGERS}) *`)].filter((el) => /^\d{1,6}$/.test(squash(el.textContent)) && el.checkVisibility());
  const current =
    numbers.find((el) => el.matches("[aria-current]:not([aria-current=false]), .active, .current, .selected")) ??
    numbers.find((el) => !el.closest(INTERACTIVE) && !el.querySelector(INTERACTIVE));
  const link = /** @type {HTMLLinkElement | null} */ (document.querySelector("link[rel~=next]"))?.href;
  return {
    marked: among("a[rel~=next], button[rel~=next]"),
    inside: among(PAGERS),
    disabled: among(".disabled, [aria-disabled=true]"),
    page: current && Number(squash(current.textContent)),
    link: link && link.length <= MAX_URL ? link : undefined,
  };
}
