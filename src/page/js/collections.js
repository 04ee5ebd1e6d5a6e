// Tables, lists, trees and cards.

/**
 * @typedef {{text?: string, cells?: string[], level?: number}} Item
 * @typedef {{kind: string, title: string, columns: string[], count: number, items: Item[]}} Collection
 * @typedef {{kind: string, nodes: VisibleNode[], columns: string[], items: Item[]}} Run
 */

const TABLE_ROLES = new Set(["table", "grid", "treegrid"]);
const LIST_ROLES = new Set(["list", "tree", "listbox", "feed"]);
const ITEM_ROLES = new Set(["listitem", "treeitem", "option", "article"]);
const CELL_ROLES = new Set(["cell", "gridcell", "columnheader", "rowheader"]);
const CARD_TAGS = /^(div|article|a|li|label|button|.+-.+)$/;

/** An item with more text than this is a section of prose. */
const LONGEST_ITEM = 1500;
const LONGEST_CARD = 600;

/** @param {VisibleNode} node */
const isRow = (node) => node.tag === "tr" || node.role === "row";
/** @param {VisibleNode} node */
const isCell = (node) => node.tag === "td" || node.tag === "th" || CELL_ROLES.has(node.role);
/** @param {VisibleNode} node */
const isList = (node) => node.tag === "ul" || node.tag === "ol" || LIST_ROLES.has(node.role) || node.role === "group";
/** @param {VisibleNode} node */
const isListItem = (node) => node.tag === "li" || ITEM_ROLES.has(node.role);

/**
 * @param {VisibleNode} cell
 * @returns {string} The cell's text, or else the alt text of its image.
 */
function cellText(cell) {
  return textOf(cell) || squash(cell.el.querySelector("img[alt]")?.getAttribute("alt"));
}

/**
 * @param {VisibleNode} table
 * @returns {Run | null}
 */
function tableRun(table) {
  const nodes = findAll(table, isRow);
  const holdsLayout = (/** @type {VisibleNode} */ row) => row.size > LONGEST_ITEM * 2 || (row.rich && findAll(row, isRow).length > 0);
  if (table.role === "presentation" || nodes.some(holdsLayout)) return null;
  /** @type {string[]} */
  const columns = [];
  /** @type {Map<string | VisibleNode, {cells: string[]}>} */
  const rows = new Map();
  for (const row of nodes) {
    const cells = findAll(row, isCell);
    const texts = cells.length > 0 ? cells.map(cellText) : [textOf(row)];
    const heads = cells.length > 0 && cells.every((cell) => cell.tag === "th" || cell.role === "columnheader");
    if (row.parent?.tag === "thead" || (heads && rows.size === 0 && table.el.querySelector("td, [role*=cell]"))) {
      columns.push(...texts);
    } else if (texts.some(Boolean)) {
      // A grid with pinned columns draws each row in several parts.
      const key = row.el.getAttribute("aria-rowindex") ?? row;
      rows.set(key, { cells: [...(rows.get(key)?.cells ?? []), ...texts] });
    }
  }
  return { kind: `aria:${table.role || "table"}`, nodes, columns, items: [...rows.values()] };
}

/**
 * @param {VisibleNode} list
 * @returns {Run | null}
 */
function listRun(list) {
  const nodes = findAll(list, isListItem);
  /** @type {Item[]} */
  const items = [];
  /** @type {(node: VisibleNode, level: number) => void} */
  const add = (node, level) => {
    const text = squash(rawText(node, isList));
    const stated = Number(node.el.getAttribute("aria-level"));
    if (text) items.push({ text, level: stated > 0 && stated < 100 ? Math.floor(stated) - 1 : level });
    for (const inner of findAll(node, isList)) for (const kid of findAll(inner, isListItem)) add(kid, level + 1);
  };
  for (const node of nodes) add(node, 0);
  if (items.length < 2 || items.some((item) => (item.text?.length ?? 0) > LONGEST_ITEM)) return null;
  return { kind: `aria:${LIST_ROLES.has(list.role) ? list.role : "list"}`, nodes, columns: [], items };
}

/**
 * @param {VisibleNode} box
 * @returns {Run | null}
 */
function cardRun(box) {
  const kids = childrenOf(box).filter((kid) => kid.size > 0);
  if (kids.length < 3) return null;
  const sample = kids[kids.length >> 1];
  if (!sample.spaced || !CARD_TAGS.test(sample.tag)) return null;
  const signature = signatureOf(sample);
  const nodes = kids.filter((kid) => signatureOf(kid) === signature);
  const needed = signature === "div" ? 6 : 3; // Plain sibling divs are mostly layout.
  if (nodes.length < Math.max(needed, kids.length * 0.6)) return null;
  if (nodes.some((node) => node.rich || node.size > LONGEST_CARD)) return null;
  return { kind: `repeated:${sample.tag}`, nodes, columns: [], items: nodes.map((node) => ({ text: textOf(node) })) };
}

/**
 * @param {VisibleNode} node
 * @returns {Run | null} The items that this node is the container of.
 */
function runOf(node) {
  if (!node.spaced || node.size === 0 || node.navigation) return null;
  if (node.tag === "table" || TABLE_ROLES.has(node.role)) return tableRun(node);
  if (node.role === "tablist" || node.role === "menu" || node.role === "toolbar") return null;
  const run = isList(node) && node.role !== "group" ? listRun(node) : node.kids.length > 2 ? cardRun(node) : null;
  return run?.items.length ? run : null;
}

/**
 * @param {VisibleNode} container
 * @param {Run} run
 * @returns {HTMLElement | undefined} The scroll box of a list that draws only the rows in view.
 */
function virtualBox(container, { nodes }) {
  if (nodes.length < 3) return undefined;
  const last = nodes[nodes.length - 1];
  const box = closest(last.parent, (node) => node.scrolls && node.el.scrollHeight > node.el.clientHeight * 1.5);
  if (!box || box.tag === "body" || box.size > container.size * 1.5) return undefined;
  const drawn = last.el.getBoundingClientRect().bottom - nodes[0].el.getBoundingClientRect().top;
  return drawn < box.el.scrollHeight * 0.7 ? box.el : undefined;
}

/**
 * Scrolls through a virtual list and gathers each row once.
 * @param {HTMLElement} container
 * @param {HTMLElement} box
 * @param {number} limit
 * @returns {Promise<{items: Item[], whole: boolean}>}
 */
async function gatherRows(container, box, limit) {
  /** @type {Map<string, Item>} */
  const rows = new Map();
  const start = box.scrollTop;
  const deadline = native.now() + 10000;
  let top = 0;
  for (; top < box.scrollHeight && rows.size <= limit && native.now() < deadline; top += Math.max(box.clientHeight, 20)) {
    box.scrollTo({ top, behavior: "instant" });
    await nextFrame();
    await quiet({ patience: 300, idle: [] });
    const visible = see(container, null, 0);
    for (const item of (visible && runOf(visible))?.items ?? []) rows.set(native.stringify(item), item);
  }
  box.scrollTo({ top: start, behavior: "instant" });
  await nextFrame();
  return { items: [...rows.values()], whole: top >= box.scrollHeight };
}
