// The page's structure, apart from its text: sections, and the features that make up its template.

const SECTION_TAGS = new Set(["section", "article", "fieldset", "table", "details", "form", "li", "dialog"]);
const CAPTION_TAGS = new Set(["legend", "caption", "summary"]);

/** Classes that are generated or describe a temporary state, and so do not identify an element. */
const PASSING_CLASS = /\d|^(is-|has-|css-|sc-)|active|selected|current|open|show|focus|hover|odd|even|first|last|read$/i;

/**
 * @param {VisibleNode} node
 * @returns {string} The node's tag and its first class that `PASSING_CLASS` does not match.
 */
function signatureOf({ el, tag }) {
  const classes = el.getAttribute("class");
  const lasting = classes?.split(/\s+/).find((name) => name && !PASSING_CLASS.test(name));
  return (lasting ? `${tag}.${lasting}` : tag).slice(0, MAX_IDENTIFIER);
}

/**
 * @param {VisibleNode} node
 * @returns {string} The signatures of the node and two ancestors, equal for similar nodes on every page.
 */
function shapeOf(node) {
  const path = [];
  for (let at = /** @type {VisibleNode | null} */ (node); at && at.tag !== "body" && path.length < 3; at = at.parent) {
    path.push(signatureOf(at));
  }
  return path.join("<").toWellFormed();
}

/**
 * @param {VisibleNode} node
 * @returns {string} The heading's text, without a trailing permalink symbol.
 */
function headingText(node) {
  return shorten(textOf(node).replace(/\s*[¶#§]$/, ""), 200);
}

/**
 * @param {VisibleNode} node
 * @returns {boolean} Whether the node is an article, whose markup comes from its author, not the template.
 */
function isProse(node) {
  const isText = (/** @type {VisibleNode} */ kid) => kid.tag === "p" || kid.tag === "section" || kid.tag === "pre";
  return node.size > 400 && node.tag !== "body" && childrenOf(node).some(isText) && !node.el.querySelector("input, select, textarea");
}

/**
 * Gives each node its section, and lists the headings and the template's features.
 * @param {VisibleNode} root
 * @returns {{headings: string[], features: string[]}}
 */
function readStructure(root) {
  /** @type {string[]} */
  const headings = [];
  /** @type {Set<string>} */
  const features = new Set();
  let section = "";

  /**
   * @param {VisibleNode} node
   * @param {string | null} above The signature of the box around it; null in prose.
   */
  function visit(node, above) {
    const outer = section;
    const apart = node.dialog || node.navigation !== (node.parent?.navigation ?? false);
    const label = node.kids.length > 1 && node.spaced ? squash(node.el.getAttribute("aria-label")) : "";
    if (apart || label) section = shorten(label, 80);
    node.section = section;
    let signature = above;
    if (above !== null && node.block && !node.navigation) {
      signature = signatureOf(node);
      features.add(`${above}>${signature}`.toWellFormed());
      if (isProse(node)) signature = null;
    }
    for (const kid of node.kids) if (typeof kid !== "string") visit(kid, signature);
    if (isHeading(node) || CAPTION_TAGS.has(node.tag)) {
      const text = headingText(node);
      if (text) section = shorten(text, 80);
      if (text && isHeading(node) && !node.navigation) headings.push(text);
    } else if (apart || label || SECTION_TAGS.has(node.tag)) {
      section = outer;
    }
  }

  visit(root, "");
  return { headings, features: [...features] };
}
