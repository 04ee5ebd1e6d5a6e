// Everything that an agent can use: the crawler's controls with no repeat dropped, each field, and
// the anchors and options that a crawl has no use for.

/**
 * @typedef {object} Usable
 * @property {VisibleNode} node
 * @property {string} role An ARIA role, or the kind of a field.
 * @property {string} name
 * @property {string} [hint]
 * @property {string} [href]
 * @property {boolean} [field]
 * @property {boolean} [hover] Whether it may open a menu under the pointer.
 */

const TICKS = /^(checkbox|radio|toggle)$/;

/** @type {WeakSet<Element>} Known hover menu triggers, which cannot be detected while the menu is open. */
const hoverHeads = new WeakSet();

/**
 * @param {VisibleNode} node
 * @returns {Usable}
 */
function usableField(node) {
  const kind = fieldKind(node) || "textarea";
  // Outside a form, a dropdown that shows text is a menu, and is named by that text.
  const isMenu = kind === "dropdown" && node.size > 0 && !captionOf(node) && !node.el.matches("form *, [aria-labelledby]");
  const { name, hint } = isMenu ? nameControl(node, undefined) : { name: fieldLabel(node, kind), hint: undefined };
  return { node, role: kind === "text" ? "textbox" : kind, name, hint, field: true };
}

/**
 * @param {Candidate} candidate
 * @returns {Usable}
 */
function usableControl({ node, kind, href, mayHover }) {
  // Leave the text of an open menu out of its trigger's name.
  const named = (mayHover || node.el.hasAttribute("aria-expanded")) && !node.el.hasAttribute("aria-label") && findAll(node, (kid) => kid.floats && kid.size > 0).length > 0 && squash(rawText(node, (kid) => kid.floats));
  const { name, hint } = named ? { name: shorten(named, 160), hint: undefined } : nameControl(node, href);
  const own = node.role || (node.tag === "a" && href ? "link" : domAccessibility.getRole(node.el));
  const role = kind === "upload" || kind === "frame" ? kind : own && own !== "generic" ? own : "clickable";
  return { node, role, name, hint, href, hover: mayHover };
}

/**
 * @param {VisibleNode} root
 * @returns {Map<HTMLElement, Usable>} In document order, except for hidden inputs, which come last.
 */
function findUsable(root) {
  /** @type {Candidate[]} */
  const gathered = [];
  gatherCandidates(root, gathered);
  const candidates = new Map(gathered.map((candidate) => [candidate.node, candidate]));
  /** @type {Map<HTMLElement, Usable>} */
  const found = new Map();
  /** @param {VisibleNode} node */
  function visit(node) {
    const { el } = node;
    const href = node.tag === "a" ? el.getAttribute("href") : null;
    const minor = href !== null || node.role === "option" || node.tag === "summary" || (el.hasAttribute("aria-expanded") && el.hasAttribute("tabindex"));
    if (candidates.get(node)?.mayHover) hoverHeads.add(el);
    const head = hoverHeads.has(el) ? { node, kind: "menu", mayHover: true } : null;
    const candidate = candidates.get(node) ?? head ?? (minor ? { node, kind: "button", href: linkedUrl(href ?? "", el)?.href } : null);
    if (isField(node) || (el.isContentEditable && !el.parentElement?.isContentEditable)) found.set(el, usableField(node));
    else if (candidate && (node.size > 0 || el.getClientRects().length > 0)) found.set(el, usableControl(candidate));
    for (const kid of node.kids) if (typeof kid !== "string") visit(kid);
  }
  visit(root);
  for (const node of gatherFields(root, [])) {
    const parts = allNodes(node.standIn ?? null).filter((part) => found.get(part.el)?.field);
    const editor = node.tag === "textarea" ? parts.find((part) => part.el.isContentEditable) : undefined;
    if (editor) {
      found.set(editor.el, { ...usableField(editor), name: fieldLabel(node, "textarea") });
      continue;
    }
    // A select is listed once, and not again as the parts of its widget.
    if (node.tag === "select") for (const part of parts) found.delete(part.el);
    const label = /** @type {HTMLInputElement} */ (node.el).labels?.[0];
    if (!found.has(node.el) && !(label && found.has(label))) found.set(node.el, usableField(node));
  }
  return found;
}

/** @param {HTMLElement} el */
const isOn = (el) => isTicked(el) || el.matches("[aria-pressed=true]");

/**
 * @param {Usable} usable A field.
 * @returns {string} The field's value, or dots for a password.
 */
function heldBy({ node, role }) {
  const input = /** @type {HTMLInputElement} */ (node.el);
  if (TICKS.test(role)) return "";
  if (isPrivate(input)) return input.value && "•••";
  if (role === "file") return [...(input.files ?? [])].map((file) => file.name).join(", ");
  if (role === "select") return [...Reflect.get(input, "selectedOptions")].map((option) => squash(option.label)).join(", ");
  return squash(FIELD_TAGS.has(node.tag) ? input.value : (input.getAttribute("aria-valuenow") ?? textOf(node)));
}

/**
 * @param {Usable} usable
 * @returns {string[]} The conditions that apply to the element, such as "checked" or "disabled".
 */
function conditionsOf({ node: { el }, field, hover }) {
  const conditions = {
    checked: isOn(el),
    selected: el.matches("[aria-selected=true], [aria-current]:not([aria-current=false])"),
    open: el.matches("[aria-expanded=true], details[open] > summary"),
    closed: el.matches("[aria-expanded=false], details:not([open]) > summary"),
    disabled: el.matches(":disabled, [aria-disabled=true]"),
    required: field && el.matches("[required], [aria-required=true]"),
    invalid: field && el.matches(":user-invalid, [aria-invalid=true]"),
    hover,
  };
  return Object.entries(conditions).filter(([, holds]) => holds).map(([name]) => name);
}

/**
 * @param {number} ref
 * @returns {HTMLElement | undefined}
 */
function elementOf(ref) {
  const el = referred[ref]?.deref();
  return el?.isConnected ? el : undefined;
}
