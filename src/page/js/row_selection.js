// The checkboxes that select the rows of a list, and so reveal or enable what can be done to those rows.

const SELECTION_NAME = /select|bulk|batch/i;
/** Classes that only say whether text can be selected. */
const TEXT_SELECTION = /(user|no|un|text)-?select\w*|select-(none|text|auto)/gi;

/** @param {VisibleNode} node */
const isCheckbox = ({ el, role }) => role === "checkbox" || el.matches("input[type=checkbox]:not([role=switch])");

/** @param {VisibleNode} box */
function isNamedForSelecting({ el }) {
  const markup = [el.getAttribute("name"), namesOf(el), namesOf(el.parentElement ?? el)].join(" ");
  return SELECTION_NAME.test(`${accessibleName(el)} ${markup.replace(TEXT_SELECTION, "")}`);
}

/**
 * A checkbox that starts a row may also save something, as in a to-do list. So the list must have one more
 * for all its rows, or the checkboxes must be named for selecting.
 * @param {{node: VisibleNode, run: Run}} list
 * @returns {Map<VisibleNode, VisibleNode>} The checkbox of each row. Empty if any is ticked, since an action would then
 *   apply to that row too.
 */
function rowCheckboxes({ node, run }) {
  const boxes = new Map();
  const all = node.layer?.dialog ? [] : findAll(node, isCheckbox);
  if (all.length === 0) return boxes;
  const rows = run.entries.map(({ parts }) => parts[0]);
  for (const row of rows) {
    const [box] = findAll(row, isCheckbox);
    if (box && leadingText(row, box) === null) boxes.set(row, box);
  }
  const own = [...boxes.values()];
  if (own.length === 0 || own.some(({ el }) => el.matches(":checked, [aria-checked=true]") || el.matches(SENDS))) return new Map();
  const hasHeader = !closest(all[0], (at) => rows.includes(at));
  return hasHeader || own.every(isNamedForSelecting) ? boxes : new Map();
}

/**
 * @param {VisibleNode} row
 * @param {VisibleNode | undefined} box Its checkbox.
 * @param {(el: Element) => string} selectorOf
 * @returns {Control[]} The checkbox, named for its row, if it can be ticked.
 */
function selectTarget(row, box, selectorOf) {
  const lead = leadNode(row);
  if (!box || !lead || box.el.matches(":disabled, [aria-disabled=true]")) return [];
  const name = leadName(lead);
  return [describeTarget(box, { gesture: "select", role: "checkbox", name, context: [name], shape: shapeOf(box) }, selectorOf)];
}

/**
 * @param {{node: VisibleNode, run: Run}} list
 * @param {(el: Element) => string} selectorOf
 * @returns {Control[]}
 */
function selectTargets(list, selectorOf) {
  return [...rowCheckboxes(list)].slice(0, MAX_TARGETS).flatMap(([row, box]) => selectTarget(row, box, selectorOf));
}
