// The arrows that open the branches of a tree, where nothing else marks them as controls.

const TREE_NAME = /(?<!s)tree/i;
const LEVEL_ATTRIBUTES = ["aria-level", "data-depth", "data-level"];
const ARROW_NAME = /toggle|expand|collaps|caret|chevron|arrow|switcher|twist|hitarea|-ocl(\s|$)/i;
const SWITCH_NAME = /toggle-(on|off)|vote/i;
const LEAF_NAME = /(^|[\s_-])(leaf|noop|spacer|placeholder)(\s|$)/i;
const OPEN_NAME = /(^|[\s_-])(open|opened|expanded)(\s|$)/i;
/** The most width and height of an arrow, in pixels. */
const LARGEST_ARROW = 48;

/**
 * @param {VisibleNode} node
 * @returns {boolean} Whether its markup says that it is a tree or a row of one.
 */
function marksTree({ el, tag, role }) {
  return tag !== "body" && (TREE_NAME.test(`${role} ${namesOf(el)}`) || LEVEL_ATTRIBUTES.some((name) => el.hasAttribute(name)));
}

/**
 * @param {VisibleNode} node
 * @returns {boolean} Whether it is a small icon in a tree that is named as an arrow.
 */
function isArrow(node) {
  if (node.size > 1 || FIELD_TAGS.has(node.tag) || !ARROW_NAME.test(namesOf(node.el)) || !closest(node, marksTree)) return false;
  if (SWITCH_NAME.test(namesOf(node.el)) || node.el.matches(`[role=switch], [role=checkbox], ${SENDS}`)) return false;
  const { width, height } = node.el.getBoundingClientRect();
  return Math.min(width, height) > 0 && Math.max(width, height) <= LARGEST_ARROW;
}

/**
 * @param {VisibleNode} row
 * @returns {string} A text that is equal for the rows at one level: the level that it states, else how deep it is nested.
 */
function levelOf(row) {
  const stating = row.el.closest(LEVEL_ATTRIBUTES.map((name) => `[${name}]`).join());
  if (stating) return LEVEL_ATTRIBUTES.map((name) => stating.getAttribute(name)).join("");
  let depth = 0;
  for (let at = row.parent; at; at = at.parent) depth++;
  return String(depth);
}

/**
 * @param {VisibleNode} arrow
 * @param {VisibleNode} row
 * @returns {boolean} Whether the row's branch is open.
 */
function isBranchOpen(arrow, row) {
  const stated = [arrow.el, row.el, row.el.closest("[role=treeitem]")].map((el) => el?.getAttribute("aria-expanded")).find(Boolean);
  if (stated) return stated === "true";
  return OPEN_NAME.test(`${namesOf(arrow.el)} ${namesOf(row.el)}`) || findAll(row, isList).some((list) => list.size > 0);
}

/**
 * @param {VisibleNode} root
 * @param {Candidate[]} candidates
 * @param {(el: Element) => string} selectorOf
 * @returns {Control[]} The arrow before the words of each row, named for that row. It is `selected` if its branch is open.
 */
function expandTargets(root, candidates, selectorOf) {
  const buttons = new Set(candidates.map(({ node }) => node).filter((node) => node.size <= 1 || /^(a|button|summary)$/.test(node.tag)));
  const isButton = (/** @type {VisibleNode} */ node) => buttons.has(node);
  const rows = Map.groupBy(findAll(root, isArrow), (arrow) => closest(arrow, (at) => at.size > arrow.size));
  return [...rows].flatMap(([row, [arrow]]) => {
    const lead = row && leadNode(row);
    if (!row || !lead || leadingText(row, arrow) !== null || LEAF_NAME.test(`${namesOf(arrow.el)} ${namesOf(row.el)}`)) return [];
    if (closest(arrow, isButton) || findAll(arrow, isButton).length > 0) return [];
    const shape = `${shapeOf(arrow)} ${levelOf(row)} ${iconOf(row)}`;
    const own = { gesture: "expand", role: "generic", name: leadName(lead), context: [], shape };
    return [{ ...describeTarget(arrow, own, selectorOf), toggles: true, selected: isBranchOpen(arrow, row) }];
  });
}
