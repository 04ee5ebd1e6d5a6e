// Tables and grids, with each cell under its column.

const TABLE_ROLES = new Set(["table", "grid", "treegrid"]);
const CELL_ROLES = new Set(["cell", "gridcell", "columnheader", "rowheader"]);

/** The icons that mean yes or no, by the names that `iconOf` gives them, and the signs that stand for them. */
const MARKS = new Map([...["check", "checkmark", "check circle", "tick"].map((name) => /** @type {const} */ ([name, "✓"])), ["close", "✗"], ["x circle", "✗"], ["times circle", "✗"]]);

/** The most columns or rows that one cell is taken to span. */
const MAX_SPAN = 100;

/** @param {VisibleNode} node */
const isTable = (node) => node.tag === "table" || TABLE_ROLES.has(node.role);
/** @param {VisibleNode} node */
const isRow = (node) => node.tag === "tr" || node.role === "row";
/** @param {VisibleNode} node */
const isCell = (node) => node.tag === "td" || node.tag === "th" || CELL_ROLES.has(node.role);

/**
 * @param {VisibleNode} node
 * @returns {string} What the icons in a node say by their alt text, label or tooltip. Fields are left out.
 */
function iconText(node) {
  const { el, tag } = node;
  if (isField(node)) return "";
  const inner = childrenOf(node);
  // The label of a box around a checkbox describes the checkbox.
  const labelled = findAll(node, isField).length === 0;
  const drawn = tag === "svg" ? squash(el.querySelector("title")?.textContent) : "";
  const own = labelled && (squash(el.getAttribute("alt")) || squash(el.getAttribute("aria-label")) || drawn || tooltipOf(el));
  return own || squash(inner.map(iconText).join(" "));
}

/**
 * @param {VisibleNode} cell
 * @returns {string} The cell's text, or else what its icons say.
 */
function cellText(cell) {
  const text = textOf(cell) || shorten(iconText(cell), 200);
  return text || (cell.kids.length > 0 && !cell.el.querySelector(INTERACTIVE) && MARKS.get(iconOf(cell))) || "";
}

/**
 * @param {VisibleNode} cell
 * @returns {string} A header's text, without the small controls that sort by its column.
 */
function headerText(cell) {
  const sorts = (/** @type {VisibleNode} */ node) => node.size <= 2 && node.size < cell.size && /sort/i.test(namesOf(node.el));
  return squash(rawText(cell, sorts)).replace(/\s*[▲▼△▽↑↓↕⇅▴▾]+$/, "") || cellText(cell);
}

/**
 * @param {VisibleNode} cell
 * @param {"colspan" | "rowspan"} name
 * @returns {number}
 */
function spanOf({ el }, name) {
  const span = parseInt(el.getAttribute(name) ?? el.getAttribute(`aria-${name}`) ?? "");
  return span > 1 ? Math.min(span, MAX_SPAN) : 1;
}

/**
 * The texts of a row, one for each column. A header names every column that it spans.
 * @param {VisibleNode[]} cells
 * @param {boolean} heads Whether it is a row of headers.
 * @param {{text: string, rows: number}[]} above By column, the cells that reach down into later rows. It is updated.
 * @returns {string[]}
 */
function alignCells(cells, heads, above) {
  /** @type {string[]} */
  const texts = [];
  const takeFromAbove = () => {
    for (let reaching; (reaching = above[texts.length])?.rows > 0; reaching.rows--) texts.push(reaching.text);
  };
  for (const cell of cells) {
    takeFromAbove();
    const [text, width, height] = [heads ? headerText(cell) : cellText(cell), spanOf(cell, "colspan"), spanOf(cell, "rowspan")];
    for (let part = 0; part < width; part++) {
      const shown = heads || part === 0 ? text : "";
      if (height > 1) above[texts.length] = { text: shown, rows: height - 1 };
      texts.push(shown);
    }
  }
  takeFromAbove();
  return texts;
}

/**
 * @param {string[]} level One of several rows of headers.
 * @returns {boolean} Whether it is one header over the whole table, and so the table's title.
 */
const isTableTitle = (level) => level.length > 1 && new Set(level).size === 1;

/**
 * @param {string[][]} levels The rows of headers, from the top.
 * @returns {string[]} A name for each column, such as "Price Net" for "Net" under "Price".
 */
function joinHeaders(levels) {
  const named = levels.filter((level) => levels.length === 1 || !isTableTitle(level));
  const width = Math.max(0, ...named.map((level) => level.length));
  return Array.from({ length: width }, (_, at) => [...new Set(named.map((level) => level[at]).filter(Boolean))].join(" "));
}

/**
 * @param {VisibleNode} table
 * @returns {Run | null}
 */
function tableRun(table) {
  const all = findAll(table, isRow);
  const holdsLayout = (/** @type {VisibleNode} */ row) => row.size > LONGEST_ITEM * 2 || (row.rich && findAll(row, isRow).length > 0);
  if (table.role === "presentation" || all.some(holdsLayout)) return null;
  /** @type {Map<unknown, string[]>} */
  const headers = new Map();
  /** @type {Map<unknown, Entry>} */
  const rows = new Map();
  /** @type {{text: string, rows: number}[]} */
  let above = [];
  let width = 0;
  const nodes = all.filter((row, at) => {
    if (row.tag === "tr" && row.parent !== all[at - 1]?.parent) above = [];
    const cells = findAll(row, isCell);
    const named = cells.length > 0 && cells.every((cell) => cell.tag === "th" || cell.role === "columnheader" || (at === 0 && cell === cells[0] && cell.size === 0 && cells.length > 2));
    const heads = row.parent?.tag === "thead" || (named && rows.size === 0 && (all.length === 1 || table.el.querySelector("td, [role*=cell]") !== null));
    // One cell across the table is a subheading or a message such as "No results". It stays text.
    const isAlone = !heads && cells.length === 1 && !above.some((reaching) => reaching.rows > 0);
    if (isAlone && width > 1 && (spanOf(cells[0], "colspan") > 1 || (row.tag === "tr" && width > 2))) return false;
    const texts = cells.length > 0 ? alignCells(cells, heads, above) : [textOf(row)];
    // A grid with pinned columns draws each row in several parts.
    const key = row.el.getAttribute("aria-rowindex") ?? (heads && row.tag !== "tr" ? "" : row);
    if (heads) {
      const level = [...(headers.get(key) ?? []), ...texts];
      headers.set(key, level);
      width = Math.max(width, level.length);
    } else if (texts.some(Boolean)) {
      const before = rows.get(key);
      rows.set(key, { item: { cells: [...(before?.item.cells ?? []), ...texts] }, parts: [...(before?.parts ?? []), row] });
    }
    return true;
  });
  // A title names no column, so it stays text.
  const listed = nodes.filter((row) => headers.size === 1 || !isTableTitle(headers.get(row) ?? []));
  return { kind: `aria:${table.role || "table"}`, nodes: listed, columns: joinHeaders([...headers.values()]), entries: [...rows.values()] };
}
