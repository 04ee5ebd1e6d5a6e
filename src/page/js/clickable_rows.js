// Rows that respond to a click, though they hold no control and do not change the cursor.

/** A floating box with at most this much more text than its listbox is that listbox's popup. */
const POPUP_EXTRA_TEXT = 100;

/** @type {WeakMap<VisibleNode, boolean>} For each parent of rows, whether they are clickable. */
const rowParents = new WeakMap();

/**
 * @param {VisibleNode} list A listbox.
 * @returns {boolean} Whether it is a part of the page's layout, and not a field or the popup of one.
 */
function isStandingList(list) {
  const { el } = list;
  const root = /** @type {Document} */ (el.getRootNode());
  const id = CSS.escape(el.id);
  const opener = id && root.querySelector(`:is(input, [role=combobox], [aria-haspopup]):is([aria-controls~=${id}], [aria-owns~=${id}])`);
  const popup = closest(list, (at) => at.floats && at.size <= list.size + POPUP_EXTRA_TEXT);
  return !opener && !popup && !el.closest("form, [role=combobox], [aria-required]");
}

/**
 * @param {VisibleNode} parent The parent of some rows.
 * @returns {boolean} Whether it or its list listens for their clicks.
 */
function listensForRows(parent) {
  const list = closest(parent, (at) => isTable(at) || isList(at));
  // The list itself is the button if the hand cursor covers all of it.
  if (!list || list.cursor === "pointer" || list.role === "menu" || parent.el.closest("thead, tfoot, [contenteditable=true]")) return false;
  // A list with links or buttons listens for those.
  return [parent, list].some(({ el }) => listens(el, CLICKS, "onClick")) && !list.el.querySelector("a[href], button");
}

/**
 * @param {VisibleNode} node An element with no control in it.
 * @returns {boolean} Whether it is an option of a standing listbox, or a row whose list listens for its clicks.
 */
function isClickableRow(node) {
  const { parent, role } = node;
  if (!parent || node.size === 0 || node.rich || node.live || DRAG_CURSOR.test(node.cursor)) return false;
  const isDataCell = (/** @type {VisibleNode} */ cell) => cell.tag === "td" || cell.role === "cell" || cell.role === "gridcell";
  if (role !== "option" && role !== "listitem" && node.tag !== "li" && !(isRow(node) && childrenOf(node).some(isDataCell))) return false;
  if (!rowParents.has(parent)) {
    const listbox = closest(parent, (at) => at.role === "listbox");
    rowParents.set(parent, listbox ? isStandingList(listbox) : role !== "option" && listensForRows(parent));
  }
  return rowParents.get(parent) === true && (role === "option" || findAll(node, (kid) => isField(kid) || isList(kid)).length === 0);
}
