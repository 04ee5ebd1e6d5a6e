// Ways to point at an element: a ref within this document, and a selector that survives a reload.

/** Differs for each document. */
const DOCUMENT_ID = Math.random().toString(36).slice(2);

/** @type {WeakMap<Element, number>} */
const refs = new WeakMap();
/** @type {WeakRef<HTMLElement>[]} */
const referred = [];

const TEST_ATTRIBUTES = ["data-testid", "data-test-id", "data-test", "data-cy", "data-qa"];

/** Ids that a framework generates from a counter or at random. */
const GENERATED_ID = /\d{3}|[:«]|^_r_|[-_]\d+([-_]|$)|^[a-z]{1,6}\d+$|(?=[a-z]*\d[a-z]+\d)[a-z\d]{6}/i;

/**
 * @param {HTMLElement} el
 * @returns {number}
 */
function refOf(el) {
  let ref = refs.get(el);
  if (ref === undefined) refs.set(el, (ref = referred.push(new WeakRef(el)) - 1));
  return ref;
}

/** @type {WeakMap<Element, Map<string, number>>} The refs of each element's parts, by their keys. */
const partRefs = new WeakMap();
/** @type {Map<number, (el: HTMLElement) => DOMRect | undefined>} What finds the box of each part now. */
const partBoxes = new Map();

/**
 * A ref for a part of an element that has no element of its own, such as a text on a canvas.
 * @param {HTMLElement} el
 * @param {string} key
 * @param {(el: HTMLElement) => DOMRect | undefined} findBox
 * @returns {number}
 */
function refOfPart(el, key, findBox) {
  const known = partRefs.get(el) ?? new Map();
  partRefs.set(el, known);
  if (!known.has(key)) {
    known.set(key, referred.push(new WeakRef(el)) - 1);
    partBoxes.set(known.get(key), findBox);
  }
  return known.get(key);
}

/**
 * @param {Element} el
 * @returns {string | undefined}
 */
function testIdOf(el) {
  const attribute = TEST_ATTRIBUTES.find((name) => el.hasAttribute(name));
  const id = attribute && squash(el.getAttribute(attribute));
  return id && id.length > MAX_IDENTIFIER ? undefined : id;
}

/**
 * Returns a function that makes selectors, and caches them: it is valid only until the DOM changes.
 * ` >>> ` steps into a shadow root or frame.
 * @returns {(el: Element) => string}
 */
function selectorMaker() {
  /** @type {Map<Element, string>} */
  const paths = new Map();
  /** @type {Map<Element, string>} */
  const steps = new Map();

  /** @param {Element} el */
  function stepTo(el) {
    if (!steps.has(el)) {
      // One pass over the siblings: finding each one's index separately would be quadratic in a long list.
      const siblings = [];
      for (let kid = el.parentNode?.firstChild; kid; kid = kid.nextSibling) {
        if (kid.nodeType === Node.ELEMENT_NODE) siblings.push(/** @type {Element} */ (kid));
      }
      for (const [tag, same] of Map.groupBy(siblings, (kid) => kid.localName)) {
        const name = CSS.escape(tag);
        same.forEach((kid, at) => steps.set(kid, same.length > 1 ? `${name}:nth-of-type(${at + 1})` : name));
      }
      siblings.forEach((kid, at) => kid.localName.length > MAX_IDENTIFIER && steps.set(kid, `:nth-child(${at + 1})`));
    }
    return steps.get(el) ?? el.localName;
  }

  /**
   * @param {Element} el
   * @returns {string}
   */
  function pathTo(el) {
    let path = paths.get(el);
    if (path !== undefined) return path;
    const root = /** @type {Document | ShadowRoot} */ (el.getRootNode());
    const id = el.getAttribute("id");
    const named = id && id.length <= MAX_IDENTIFIER && !GENERATED_ID.test(id) && root.getElementById(id) === el;
    if (!named && el.parentElement && el.localName !== "body") {
      path = `${pathTo(el.parentElement)} > ${stepTo(el)}`;
    } else {
      const inShadow = root.nodeType === Node.DOCUMENT_FRAGMENT_NODE;
      const host = inShadow ? /** @type {ShadowRoot} */ (root).host : el.ownerDocument.defaultView?.frameElement;
      const own = named ? `#${CSS.escape(id)}` : inShadow ? `:host > ${stepTo(el)}` : el.localName;
      path = host ? `${pathTo(host)} >>> ${own}` : placement.selector + own;
    }
    paths.set(el, path.toWellFormed());
    return path;
  }

  return pathTo;
}

/**
 * @param {string} selector
 * @returns {number | null} The ref of the first element that a selector finds, a visible one if any.
 */
function select(selector) {
  /** @type {HTMLElement | undefined} */
  let found;
  /** @type {ParentNode | undefined} */
  let root = document;
  for (const part of selector.split(" >>> ")) {
    /** @type {HTMLElement[]} */
    const all = [...(root?.querySelectorAll(/** @type {"div"} */ (part)) ?? [])];
    found = all.find((el) => el.checkVisibility()) ?? all[0];
    root = found && (found.shadowRoot ?? Reflect.get(found, SHADOW) ?? Reflect.get(found, "contentDocument"));
  }
  return found ? refOf(found) : null;
}

/**
 * @param {string} selector
 * @returns {boolean} Whether the browser can parse each part of the selector.
 */
function isSelector(selector) {
  try {
    for (const part of selector.split(" >>> ")) document.createDocumentFragment().querySelector(part);
    return true;
  } catch {
    return false;
  }
}
